import { type Failure, t } from "@paddock/cli";
import * as v from "valibot";

export type KeyPath = readonly (string | number)[];

/** `mounts[0].source` */
export const nameOfKey = (keys: KeyPath): string =>
  keys.map((key, at) => (typeof key === "number" ? `[${key}]` : at > 0 ? `.${key}` : key)).join("");

interface Complaint {
  keys: KeyPath;
  issue: v.BaseIssue<unknown>;
}

/** Of a union's branches, the one that got furthest is what the user meant. A wrong key explains a missing one. */
function likeliest(issues: readonly v.BaseIssue<unknown>[], above: KeyPath = []): Complaint {
  const all = issues.map((issue) => {
    const keys = [...above, ...(issue.path ?? []).map(({ key }) => key as string | number)];
    const inner = issue.issues?.filter(({ path, kind }) => path || kind !== "schema") ?? [];
    const deepest = inner.sort((a, b) => (b.path?.length ?? 0) - (a.path?.length ?? 0));
    return deepest.length > 0 ? likeliest(deepest, keys) : { keys, issue };
  });
  return all.find(({ issue }) => issue.expected === "never") ?? (all[0] as Complaint);
}

// valibot's own messages quote the value, which may be a secret.
const plainMessage = ({ expected, input, kind }: v.BaseIssue<unknown>): string => {
  if (expected === "never") return t`is not a known key`;
  if (input === undefined) return t`is missing`;
  return kind === "schema" && expected ? t`must be ${expected}` : t`is not valid`;
};

/** The data as the schema gives it, or else the failure that `mistake` makes of the likeliest complaint. */
export function checkData<Schema extends v.GenericSchema>(
  data: unknown,
  schema: Schema,
  mistake: (keys: KeyPath, problem: string, nextStep?: string) => Failure,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, data, { message: plainMessage });
  if (result.success) return result.output;
  const { keys, issue } = likeliest(result.issues);
  const [problem = "", nextStep] = issue.message.split("\n");
  throw mistake(keys, problem, nextStep);
}
