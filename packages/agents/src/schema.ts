import { t } from "@paddock/cli";
import { commaList, flag, listOf, named, oneOf, section, text, wholeNumber, word } from "@paddock/config";
import { hostWordSchema } from "@paddock/proxy";
import * as v from "valibot";
import { GUARD_STYLES } from "./agent.ts";
import { PROVIDERS } from "./recipe.ts";

const matching = (pattern: RegExp, message: () => string) => v.pipe(word, v.regex(pattern, message));

const variable = matching(/^[A-Za-z_]\w*$/, () => t`must be the name of a variable`);
const variables = v.optional(
  commaList(matching(/^[A-Za-z_]\w*\*?$/, () => t`must be the name of a variable, or its start and a *`)),
);
const path = v.pipe(
  word,
  v.transform((given) => given.replace(/^[~.]\/|\/+$/g, "")),
  v.check(
    (given) => given.split("/").every((name) => !["", ".", ".."].includes(name)),
    () => t`must be a relative path, with no . or .. in it`,
  ),
);
const paths = v.optional(listOf(path));
const words = v.optional(listOf(word));
const settings = named(text, v.unknown());
const roles = v.optional(section({ code: paths, settings: paths, state: paths, scratch: paths, data: paths }));
const oneSwitch = v.optional(
  section({
    args: v.optional(listOf(text)),
    unless: words,
    env: v.optional(named(variable, text)),
    settings: v.optional(settings),
  }),
);

const NEEDED = { npm: ["package", "node"], pypi: ["package", "python"], script: ["url", "folder"] };
const version = v.optional(matching(/^\d+(\.\d+){0,2}$/, () => t`must be a version, such as 22 or 3.12`));
const install = v.pipe(
  section({
    from: oneOf(["npm", "pypi", "script"]),
    package: v.optional(matching(/^@?\w[\w./-]*$/, () => t`must be the name of a package`)),
    node: version,
    python: version,
    url: v.optional(matching(/^https:\/\/\S+$/, () => t`must start with https://`)),
    folder: v.optional(path),
  }),
  v.check(
    (given) => NEEDED[given.from].every((key) => key in given),
    ({ input }) => t`needs these keys: ${NEEDED[input.from].join(", ")}`,
  ),
);

/** Every key may be left out, since a user's file may only change a built-in recipe. */
export const recipeSchema = section({
  format: v.optional(
    v.pipe(
      wholeNumber(1, 1000),
      v.value(1, () => t`is for a later version of Paddock`),
    ),
  ),
  program: v.optional(matching(/^[^/\s]+$/, () => t`must be the name of a program, without its folder`)),
  install: v.optional(install),
  check: v.optional(listOf(text)),
  folders: v.optional(
    listOf(
      v.pipe(
        v.unknown(),
        v.transform((given) => (typeof given === "string" ? { path: given } : given)),
        section({ path, variable: v.optional(variable), below: v.optional(path) }),
      ),
    ),
  ),
  providers: v.optional(commaList(oneOf(Object.keys(PROVIDERS)))),
  variables,
  hosts: v.optional(commaList(hostWordSchema)),
  baseUrlVariables: v.optional(commaList(variable)),
  off: v.optional(section({ daemon: oneSwitch, sandbox: oneSwitch, updates: oneSwitch, telemetry: oneSwitch })),
  yolo: oneSwitch,
  subcommands: v.optional(section({ sessions: words, others: words })),
  overlay: v.optional(section({ option: v.optional(word), variable: v.optional(variable), isFile: v.optional(flag) })),
  instructions: v.optional(section({ option: word, prefix: v.optional(text), replaces: v.optional(word) })),
  trust: v.optional(
    section({
      file: path,
      key: listOf(word),
      value: v.union([v.boolean(), word]),
      isExact: v.optional(flag),
      grant: oneSwitch,
    }),
  ),
  guard: v.optional(oneOf(GUARD_STYLES)),
  promptFile: v.optional(path),
  editable: v.optional(named(path, oneOf(["settings", "prompt", "permissions", "hooks", "mcp"]))),
  starters: v.optional(named(path, settings)),
  extras: paths,
  logins: paths,
  userFiles: roles,
  projectFiles: roles,
  dotenvKeys: variables,
  harmlessSettings: words,
  codeKeys: words,
  codeValues: words,
  privateSettings: words,
});
