import { resolve } from "node:path";
import { expandHome, formatConfig, settingOf, userConfig } from "@paddock/gitdir";
import { toText, userPath } from "@paddock/sys";
import { looksSecret } from "../credentials.ts";
import type { Filtered } from "./registries.ts";
import type { ReadUserFile } from "./user-files.ts";

/** Who the user is and how they like git to behave. Nothing here logs in, signs, or needs a file of theirs. */
const KEPT =
  /^((user|author|committer)\.(name|email)|init\.defaultbranch|core\.(autocrlf|eol|editor|quotepath|whitespace)|(alias|advice|color|pull|rebase|rerere)\..+|push\.(default|autosetupremote)|merge\.(ff|conflictstyle)|diff\.(algorithm|renames)|filter\.lfs\..+|http\.(sslcainfo|sslverify|proxy)|safe\.directory)$/;

/** The sandbox's git files, by their name in its home. `gitDir` decides which of the user's identities applies. */
export function gitSettings(gitDir: string | undefined, readUserFile: ReadUserFile): Map<string, Filtered> {
  const settings = userConfig(gitDir);
  const pathOf = (key: string) => expandHome(toText(settingOf(settings, key) ?? ""));
  const certificates = [pathOf("http.sslcainfo")].filter(Boolean);
  const kept = settings.filter(({ key, value }) => KEPT.test(key) && !looksSecret(value ?? ""));
  // An empty helper clears those of the system's configuration.
  const text = formatConfig([...kept, { key: "credential.helper", value: "" }]).toString();
  const files = new Map([[".gitconfig", { text, certificates }]]);
  const ignores = readUserFile(resolve(pathOf("core.excludesfile") || userPath("CONFIG", "git/ignore")));
  if (ignores) files.set(".config/git/ignore", { text: ignores.toString(), certificates: [] });
  return files;
}
