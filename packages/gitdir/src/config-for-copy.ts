import { type Setting, settingOf } from "./config.ts";

/** Settings that place a repository, or tie it to a process or a folder that a copy must not share. */
const OF_THE_ORIGINAL =
  /^(core\.(bare|worktree|fsmonitor)|extensions\.(worktreeconfig|relativeworktrees)|maintenance\..*|lfs\.storage)$/;

/** Git's own sections, and those of its usual extensions. Any other is some tool's, and may hold its token. */
const KNOWN_SECTION = new RegExp(
  `^(${`add advice alias am apply author blame branch checkout clean color column commit committer core diff extensions
  feature fetch filter format gc gitflow gpg grep http i18n include includeif index init lfs log mailmap merge notes pack
  protocol pull push rebase remote repack rerere sparse stash status submodule tag url user versionsort`.replace(
    /\s+/g,
    "|",
  )})\\.`,
);

const CREDENTIAL =
  /^core\.(sshcommand|askpass|gitproxy)$|\.(extraheader|cookiefile|sslkey|sslcert)$|\.[^.]*(token|pass|secret|api-?key|oauth)[^.]*$/;

/** Text with no login in its URLs. A user name alone may be a token, except over ssh, where it is needed. */
export const withoutCredentials = (text: string): string =>
  text
    .replace(/(?<=ssh:\/\/[^/:@\s]*):[^/\s]*@/gi, "@")
    .replace(/(?<!ssh):\/\/([^/\s]*|[^/:@\s]+:(?!\d+\/)[^@\s]*)@/gi, "://")
    .replace(/(https?:\/\/[^?\s]*)\?\S*(token|key|secret|sig|pass)[^\s=]*=\S*/gi, "$1");

/** The configuration of a copy of a repository, to which a sandbox has full access. */
export function configForCopy(settings: readonly Setting[]): Setting[] {
  const kept = settings
    .filter(({ key }) => KNOWN_SECTION.test(key) && !OF_THE_ORIGINAL.test(key) && !CREDENTIAL.test(key))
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
