import { type Setting, settingOf } from "./config.ts";

/** Settings that place a repository, or tie it to a process or a folder that a copy must not share. */
const OF_THE_ORIGINAL =
  /^(core\.(bare|worktree|fsmonitor)|extensions\.(worktreeconfig|relativeworktrees)|maintenance\..*|lfs\.storage)$/;

const CREDENTIAL =
  /^credential\.|\.(extraheader|cookiefile|sslkey|sslcert)$|\.[^.]*(token|pass(word|wd|phrase)?|secret|api-?key|oauth)[^.]*$/;

/** A user name alone may be a token, except over ssh, where it is needed. */
export const withoutCredentials = (text: string): string =>
  text
    .replace(/((?:^|[^a-z+])(?:git\+)?ssh:\/\/[^/:@\s]*):[^/\s]*@/gi, "$1@")
    .replace(/(?<!ssh):\/\/[^/\s]*@/gi, "://")
    .replace(/(https?:\/\/[^?\s]*)\?\S*(token|key|secret|sig|pass)[^\s=]*=\S*/gi, "$1");

/** The configuration of a copy of a repository, to which a sandbox has full access. */
export function configForCopy(settings: readonly Setting[]): Setting[] {
  const kept = settings
    .filter(({ key }) => !OF_THE_ORIGINAL.test(key) && !CREDENTIAL.test(key))
    // An include by absolute path leads back out of the copy.
    .filter(({ key, value }) => !(/^include(if)?\./.test(key) && value?.startsWith("/")))
    .map(({ key, value }) => {
      const isProxy = key.endsWith(".proxy") && !value?.includes("://");
      return {
        key: withoutCredentials(key),
        value: value && withoutCredentials(isProxy ? value.replace(/^.*@/, "") : value),
      };
    });
  return [{ key: "core.bare", value: "false" }, ...kept];
}

/** Just what git needs to read a repository's refs and objects. None of it can run a program. */
export function configForReading(settings: readonly Setting[]): Setting[] {
  return [
    { key: "core.repositoryformatversion", value: "1" },
    { key: "core.bare", value: "true" },
    ...settings.filter(({ key }) => key === "extensions.objectformat" || key === "extensions.refstorage"),
  ];
}

export const hashOf = (settings: readonly Setting[]): "sha1" | "sha256" =>
  settingOf(settings, "extensions.objectformat") === "sha256" ? "sha256" : "sha1";
