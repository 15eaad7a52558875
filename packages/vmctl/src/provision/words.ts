import { t } from "@paddock/cli";

export const BUNDLE_NAME = /^[a-z][a-z\d_-]{0,39}$/;
export const VERSION = /^[a-z\d][\w.+-]{0,63}$/i;
// apt reads a last hyphen as an order to remove the package.
const PACKAGE = /^[a-z\d][a-z\d+.-]*[a-z\d+](=\d[\w.+~:-]*)?$/;

/** `name:version` in its two parts. The version is empty where there is none. */
export function splitWord(word: string): [name: string, version: string] {
  const at = word.indexOf(":");
  return at < 0 ? [word, ""] : [word.slice(0, at), word.slice(at + 1)];
}

/** A word of an `install` list or of a bundle's needs, in its one spelling. */
export function cleanWord(typed: string): string {
  const [name, rest] = splitWord(
    typed
      .replace(/\s+/g, " ")
      .replace(/ ?([:=]) ?/g, "$1")
      .trim(),
  );
  const version = rest.replace(/^[^=]*/, (part) => part.toLowerCase());
  const isBare = version === "" || (version === "latest" && name.toLowerCase() !== "apt");
  return name.toLowerCase() + (isBare ? "" : `:${version}`);
}

/** What is wrong with a clean word, and in a second line how to write it. */
export function faultOf(word: string): string | undefined {
  const [name, version] = splitWord(word);
  if (name === "apt") {
    if (PACKAGE.test(version)) return undefined;
    return `${t`does not name a package`}\n${t`write it like apt:jq or apt:jq=1.7.1-3`}`;
  }
  if (BUNDLE_NAME.test(name) && (version === "" || VERSION.test(version))) return undefined;
  return `${t`is not a bundle, or a bundle and its version`}\n${t`write it like rust, nodejs:22 or python:3.12.4`}`;
}
