// The pieces of a schema. Each takes a value in all the ways that people write it.
import { t } from "@paddock/cli";
import * as v from "valibot";
import { nearest } from "./nearest.ts";

type Schema = v.GenericSchema;

/** A message's second line is the next step. */
export function suggestion(word: string, known: readonly string[]): string {
  const near = nearest(word, known);
  return near ? t`did you mean ${near}?` : t`choose from: ${known.join(", ")}`;
}

/** Notes all the forms that a shape takes, as JSON Schemas or shapes, where they are not those that it gives. */
export const accepting = <Value>(...accepts: object[]) => v.metadata<Value, { accepts: object[] }>({ accepts });

/** Any single value, as it was typed. */
export const text = v.pipe(
  v.union([v.string(), v.number(), v.boolean()], () => t`must be a single value`),
  v.transform(String),
  v.excludes("\0", () => t`holds a NUL character`),
);

/** Text without the spaces around it, and not empty. */
export const word = v.pipe(
  text,
  v.trim(),
  v.nonEmpty(() => t`is empty`),
);

/** One of some words, which are in lower case, in any case. */
export const oneOf = <const Words extends readonly string[]>(words: Words) =>
  v.pipe(
    word,
    v.toLowerCase(),
    v.picklist(words, ({ input }) => `${t`${String(input)} is not known here`}\n${suggestion(String(input), words)}`),
  );

export const flag = v.pipe(
  word,
  v.regex(/^(true|false|yes|no|on|off)$/i, () => t`must be true or false`),
  v.transform((given) => /^(true|yes|on)$/i.test(given)),
  accepting({ type: "boolean" }, { enum: ["yes", "no", "on", "off"] }),
);

export const wholeNumber = (least: number, most: number) =>
  v.pipe(
    word,
    v.check(
      (given) => /^\d+$/.test(given) && Number(given) >= least && Number(given) <= most,
      () => t`must be a whole number from ${least} to ${most}`,
    ),
    v.transform(Number),
    accepting({ type: "integer", minimum: least, maximum: most }),
  );

function listFrom<Item extends Schema>(item: Item, toItems: (single: unknown) => unknown[]) {
  const items = (given: unknown) => (Array.isArray(given) ? given : given === null ? [] : toItems(given));
  return v.pipe(v.unknown(), v.transform(items), v.array(item));
}

/** A list, or its only item, or nothing. */
export const listOf = <Item extends Schema>(item: Item) => listFrom(item, (single) => [single]);

/** The same, or one text with commas between the items. */
export const commaList = <Item extends Schema>(item: Item) =>
  v.pipe(
    listFrom(item, (single) =>
      typeof single === "string" ? single.split(",").filter((part) => part.trim()) : [single],
    ),
    accepting(v.array(item), { type: "string" }),
  );

const mapping = v.pipe(
  v.unknown(),
  v.transform((given) => given ?? {}),
  v.check(
    (given) => typeof given === "object" && !Array.isArray(given),
    () => t`must be lines of "key: value"`,
  ),
  v.transform((given): unknown => given),
);

/** Known keys and no others. A key with no value counts as absent, and so does a section with no keys. */
export function section<const Entries extends v.ObjectEntries>(entries: Entries) {
  const known = Object.keys(entries);
  const given = (all: unknown): unknown =>
    Object.fromEntries(Object.entries(all as object).filter(([key, value]) => value !== null || !known.includes(key)));
  const message = ({ expected, input }: v.StrictObjectIssue) =>
    expected === "never" ? `${t`is not a known key`}\n${suggestion(String(input), known)}` : t`is missing`;
  return v.pipe(mapping, v.transform(given), v.strictObject(entries, message));
}

/** Keys that the user chooses. */
export const named = <Value extends Schema>(
  key: v.GenericSchema<string | number | boolean, string> | v.GenericSchema<string>,
  value: Value,
) => v.pipe(mapping, v.record(key as v.GenericSchema<string>, value));
