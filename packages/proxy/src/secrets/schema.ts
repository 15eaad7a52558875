import { Failure, t } from "@paddock/cli";
import { commaList, section, text, word } from "@paddock/config";
import * as v from "valibot";
import { parseHosts } from "../hosts/parse.ts";
import { parseBinding } from "./binding.ts";

/** A check that reports what `parse` finds wrong with a text. */
const parsesBy = (parse: (text: string) => unknown) =>
  v.rawCheck<string>(({ dataset, addIssue }) => {
    try {
      if (dataset.typed) parse(dataset.value);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      addIssue({ message: [error.message, error.nextStep].filter(Boolean).join("\n") });
    }
  });

/** One item of a host list in a config file. */
export const hostWordSchema = v.pipe(word, parsesBy(parseHosts));

export const secretNameSchema = v.pipe(
  word,
  v.regex(/^[A-Za-z_]\w*$/, () => t`is not the name of a variable`),
);

const command = v.pipe(
  v.array(text, () => t`must be a list of words, such as [pass, show, work/key]`),
  v.nonEmpty(() => t`is empty`),
);

const header = v.pipe(
  word,
  v.regex(/^[\w-]+$/, () => t`is not the name of a header`),
);

/** The definition of one secret. It can name a command, so it belongs in the user's own config alone. */
export const secretSchema = v.pipe(
  section({
    env: v.optional(secretNameSchema),
    keyring: v.optional(section({ service: word, account: v.optional(word) })),
    command: v.optional(command),
    hosts: v.optional(commaList(v.pipe(word, parsesBy(parseBinding)))),
    headers: v.optional(commaList(header)),
  }),
  v.check(
    ({ env, keyring, command }) => [env, keyring, command].filter(Boolean).length <= 1,
    () => t`takes only one of env, keyring and command`,
  ),
);
