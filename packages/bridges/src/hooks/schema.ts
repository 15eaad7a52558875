import { t } from "@paddock/cli";
import { named, word } from "@paddock/config";
import * as v from "valibot";

/** By name, the path of a program. It takes no arguments, since its approval could not cover a script among them. */
export const hooksSchema = named(
  v.pipe(
    v.string(),
    v.regex(/^\w[\w.-]{0,63}$/, () => t`is not a name of letters, digits, dots and dashes`),
  ),
  word,
);
