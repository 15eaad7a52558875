import { isAbsolute } from "node:path";
import { Failure, t } from "@paddock/cli";
import { checkData, flag, type KeyPath, listOf, named, nameOfKey, section, text } from "@paddock/config";
import { isWithin, resolveLinks } from "@paddock/sys";
import * as v from "valibot";

export const LARGEST_ANSWER = 1024 * 1024;

/** These say where the sandbox's home, network and bridges are, or load code into every program. */
const RESERVED =
  /^(HOME|PATH|PWD|SHELL|USER|LOGNAME|TMPDIR|BROWSER|SSH_AUTH_SOCK|BASH_ENV|ENV|NODE_OPTIONS|(HTTPS?|ALL|NO)_PROXY|(LD|DYLD|XDG|PADDOCK|VMCTL)_.*|CONFINE(_.*)?)$/i;

const variable = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z_]\w*$/, () => t`is not the name of a variable`),
  v.check(
    (name) => !RESERVED.test(name),
    () => t`is a reserved name`,
  ),
);

const schema = section({
  env: v.optional(
    named(
      variable,
      v.pipe(
        text,
        v.maxBytes(100_000, () => t`is longer than 100,000 bytes`),
      ),
    ),
    {},
  ),
  files: v.optional(named(variable, v.string()), {}),
  mounts: v.optional(
    listOf(
      section({
        path: v.pipe(
          text,
          v.check(isAbsolute, () => t`must be an absolute path`),
        ),
        write: v.optional(flag, false),
      }),
    ),
    [],
  ),
});

/** `files` holds contents, by the variable that is to name each file. */
export type HookAnswer = v.InferOutput<typeof schema>;

export function parseAnswer(subject: string, bytes: Uint8Array): HookAnswer {
  if (bytes.length > LARGEST_ANSWER) throw new Failure(subject, t`is larger than 1 MiB`);
  let data: unknown;
  try {
    data = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    // The parser's message would quote the answer, which may hold a secret.
    throw new Failure(subject, t`the answer is not JSON`, t`print one JSON object, and all else to standard error`);
  }
  const fail = (keys: KeyPath, problem: string, nextStep?: string) =>
    new Failure(keys.length > 0 ? `${subject}: ${nameOfKey(keys)}` : subject, problem, nextStep);
  if (data?.constructor !== Object) throw fail([], t`the answer is not a JSON object`);
  const answer = checkData(data, schema, fail);
  for (const [at, mount] of answer.mounts.entries()) {
    const { path, exists } = resolveLinks(mount.path);
    if (!exists) throw fail(["mounts", at, "path"], t`${mount.path} does not exist`);
    mount.path = path;
  }
  return answer;
}

/** What a run has already, which no answer may touch. */
export interface Taken {
  variables: readonly string[];
  /** With no link in them. */
  paths: readonly string[];
}

/** All answers as one. No variable may be set twice, and no path may lie in another. */
export function joinAnswers(answers: readonly (readonly [subject: string, HookAnswer])[], taken: Taken): HookAnswer {
  const variables = new Set(taken.variables);
  const paths = [...taken.paths];
  for (const [subject, { env, files, mounts }] of answers) {
    for (const name of [...Object.keys(env), ...Object.keys(files)]) {
      if (variables.has(name)) throw new Failure(subject, t`sets ${name}, which is set already`);
      variables.add(name);
    }
    for (const { path } of mounts) {
      const other = paths.find((known) => isWithin(path, known) || isWithin(known, path));
      if (other) throw new Failure(subject, t`${path} overlaps ${other}`, t`mount a path that lies apart from it`);
      paths.push(path);
    }
  }
  return {
    env: Object.assign({}, ...answers.map(([, { env }]) => env)),
    files: Object.assign({}, ...answers.map(([, { files }]) => files)),
    mounts: answers.flatMap(([, { mounts }]) => mounts),
  };
}

/** An answer for people, without the values. */
export const describeAnswer = ({ env, files, mounts }: HookAnswer): string[][] => [
  ...Object.entries(env).map(([name, value]) => [t`variable`, name, t`${Buffer.byteLength(value)} bytes`]),
  ...Object.entries(files).map(([name, value]) => [t`file`, name, t`${Buffer.byteLength(value)} bytes`]),
  ...mounts.map(({ path, write }) => [t`mount`, path, write ? t`writable` : t`read-only`]),
];
