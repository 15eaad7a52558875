import { formatConfig, parseConfig, type Setting } from "@paddock/gitdir";
import type { BytePath } from "@paddock/sys";

const anyOf = (patterns: string) => new RegExp(`^(${patterns.trim().split(/\s+/).join("|")})$`, "s");

/** Settings whose value is never a program, nor a place that git reads code from or writes to. */
const HARMLESS = anyOf(String.raw`
  core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol)
  core\.(safecrlf|quotepath|sparsecheckout|sparsecheckoutcone|untrackedcache|whitespace|abbrev)
  extensions\.(objectformat|refstorage|worktreeconfig|relativeworktrees) index\.(sparse|version)
  user\.(name|email) init\.defaultbranch (advice|color)\..+ (commit|tag)\.gpgsign gc\.auto rerere\.enabled
  pull\.(rebase|ff) push\.(default|autosetupremote) fetch\.prune merge\.(ff|conflictstyle) rebase\.auto(stash|squash)
  branch\.autosetup(merge|rebase) branch\..+\.(merge|rebase|description|vscode-merge-base|gh-merge-base)
  remote\..+\.(fetch|tagopt|prune|promisor|partialclonefilter|gh-resolved) submodule\.(.+\.)?active
  diff\.(algorithm|renames|colormoved) (branch|tag)\.sort log\.date commit\.verbose rebase\.updaterefs rerere\.autoupdate
  lfs\.repositoryformatversion options\.(no-commit|edit|signoff|record-origin|allow-[a-z-]+|mainline)`);
const NAMES_A_REMOTE = anyOf(String.raw`branch\..+\.(remote|pushremote) remote\.pushdefault`);
const IS_A_URL = anyOf(String.raw`(remote|submodule)\..+\.url`);
// No helper program, and no host name that ssh could take for an option.
const NETWORK_URL =
  /^((https?|ssh|git):\/\/(\w[^\s/@]*@)?\w[\w.-]*(:\d+)?(\/\S*)?|(\w[\w.-]*@)?\w[\w.-]*:(?!:|\/\/)\S*)$/;
/** A line on which git's parser and ours cannot disagree. */
const PLAIN_LINE = /^[ \t]*([#;].*|\[[a-z]+( "[^"\\]*")?\]|[a-z][a-z-]*( *= *[^\\]*)?)?$/i;

export interface ConfigContext {
  /** Whether a repository at this path, as a remote names it, is one whose hooks the command could not leave armed. */
  isSafeRemote(path: BytePath): boolean;
  /** Whether this value of core.worktree leads to a folder that is watched. */
  isWatchedFolder(path: BytePath): boolean;
}

const lineOf = ({ key, value }: Setting): string => JSON.stringify([key, value]);

function parsed(file: Buffer | undefined): Setting[] | undefined {
  try {
    return parseConfig(file ?? Buffer.alloc(0), "");
  } catch {
    return undefined;
  }
}

/** A git configuration with only the harmless ones of its changes: `after` itself, where they all are. */
export function harmlessConfig(
  before: Buffer | undefined,
  after: Buffer | undefined,
  context: ConfigContext,
): Buffer | undefined {
  const [was, now] = [parsed(before), parsed(after)];
  if (!was || !now || after?.includes(0)) return before;
  const [oldLines, oldKeys] = [new Set(was.map(lineOf)), new Set(was.map(({ key }) => key))];
  const newKeys = new Set(now.map(({ key }) => key));
  const isSafeUrl = (url: BytePath) => NETWORK_URL.test(url) || (!/^[-~]|:/.test(url) && context.isSafeRemote(url));

  function isHarmless(setting: Setting): boolean {
    const { key, value } = setting;
    if (HARMLESS.test(key)) return true;
    if (NAMES_A_REMOTE.test(key)) return oldLines.has(lineOf(setting)) || isSafeUrl(value ?? "");
    // A new remote waits to be named. A new address for an old one would take the user's next push.
    if (IS_A_URL.test(key)) return !oldKeys.has(key) && isSafeUrl(value ?? "");
    return key === "core.worktree" && !before && context.isWatchedFolder(value ?? "");
  }

  const mayGo = ({ key }: Setting) =>
    HARMLESS.test(key) || NAMES_A_REMOTE.test(key) || (IS_A_URL.test(key) && !newKeys.has(key));
  const guarded = was.filter((setting) => !mayGo(setting));
  const [free, rest] = [now.filter(isHarmless), now.filter((setting) => !isHarmless(setting))];
  const isPlain = (line: string) => PLAIN_LINE.test(line) && !line.includes("\r");
  const linesOf = (file: Buffer | undefined) => file?.toString("latin1").split("\n") ?? [];
  const oldText = new Set(linesOf(before).filter((line) => !/\\\r?$/.test(line)));
  const isClear = linesOf(after).every((line) => oldText.has(line) || isPlain(line));
  if (isClear && rest.map(lineOf).join() === guarded.map(lineOf).join()) return after;
  // The user's comments and order are worth keeping where nothing else has changed.
  if (free.map(lineOf).join() === was.filter(mayGo).map(lineOf).join()) return before;
  return formatConfig([...guarded, ...free]);
}

/** A configuration under which git runs nothing from the work tree. */
export const configWithoutCode = (file: Buffer): Buffer =>
  formatConfig([
    ...(parsed(file) ?? []).filter(({ key }) => [HARMLESS, NAMES_A_REMOTE, IS_A_URL].some((keys) => keys.test(key))),
    { key: "core.hookspath", value: "/dev/null" },
  ]);
