import { t } from "@paddock/cli";
import { section, word } from "@paddock/config";
import * as v from "valibot";
import { cleanWord, faultOf } from "./words.ts";

export type { InstallEntry } from "./target.ts";

const bundleWord = v.pipe(
  word,
  v.transform(cleanWord),
  v.check(
    (given) => faultOf(given) === undefined,
    ({ input }) => faultOf(input) ?? "",
  ),
);

const pinnedTool = section({
  name: v.pipe(
    word,
    v.regex(/^[a-z\d][\w.+-]{0,63}$/i, () => t`must be a program's name`),
  ),
  url: v.pipe(
    word,
    v.check(
      (given) => /^https?:\/\/[^\s/@]+(\/\S*)?$/i.test(given) && URL.canParse(given),
      () => t`must be an http or https address with no login in it`,
    ),
  ),
  sha256: v.pipe(
    word,
    v.toLowerCase(),
    v.regex(/^(sha256:)?[\da-f]{64}$/, () => t`must be 64 hexadecimal digits, as sha256sum prints them`),
    v.transform((given) => given.slice(-64)),
  ),
  path: v.optional(word),
});

/** `- nodejs: 20`, with a space, is a mapping to YAML. */
function asWord(given: unknown): unknown {
  const [only, ...more] = typeof given === "object" && given !== null ? Object.entries(given) : [];
  const isWord = only && more.length === 0 && !["name", "url", "sha256", "path"].includes(only[0]);
  return isWord && typeof only[1] !== "object" ? only.join(":") : given;
}

/** One entry of a VM's `install` list. */
export const installEntry = v.pipe(
  v.unknown(),
  v.transform(asWord),
  v.lazy((given) => (typeof given === "object" && given !== null ? pinnedTool : bundleWord)),
);
