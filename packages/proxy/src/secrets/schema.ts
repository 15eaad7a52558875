import { Failure, t } from "@paddock/cli";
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
      addIssue({ message: [error.message, error.nextStep].filter(Boolean).join("; ") });
    }
  });

/** One item of a host list in a config file. */
export const hostWordSchema = v.pipe(v.string(), parsesBy(parseHosts));

export const secretNameSchema = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z_]\w*$/, () => t`not the name of a variable`),
);

const filled = v.pipe(v.string(), v.nonEmpty());

/** The definition of one secret. It can name a command, so it belongs in the user's own config alone. */
export const secretSchema = v.pipe(
  v.strictObject({
    env: v.optional(secretNameSchema),
    keyring: v.optional(v.strictObject({ service: filled, account: v.optional(filled) })),
    command: v.optional(
      v.pipe(
        v.array(v.string(), () => t`a command is a list of words, such as [pass, show, work/key]`),
        v.nonEmpty(),
      ),
    ),
    hosts: v.optional(v.array(v.pipe(v.string(), parsesBy(parseBinding)))),
    headers: v.optional(
      v.array(
        v.pipe(
          v.string(),
          v.regex(/^[\w-]+$/, () => t`not the name of a header`),
        ),
      ),
    ),
  }),
  v.check(
    ({ env, keyring, command }) => [env, keyring, command].filter(Boolean).length <= 1,
    () => t`a secret comes from only one of env, keyring and command`,
  ),
);
