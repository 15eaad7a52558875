import { isAbsolute, normalize, resolve } from "node:path";
import { allAgents, formatOf } from "@paddock/agents";
import { type BytePath, isWithin, parentPath, resolveLinks, toText } from "@paddock/sys";
import { harmlessDotenv } from "./dotenv.ts";
import { harmlessConfig } from "./harmless-config.ts";
import { type ForeignParser, harmlessSettings, harmlessState } from "./harmless-json.ts";
import type { Spot } from "./spots.ts";

/** Absolute paths. */
export interface Ground {
  top: BytePath;
  /** Those in `top`, each of which is being disarmed. */
  gitFolders: ReadonlySet<BytePath>;
  /** What a sandbox can write and nobody watches, such as its home. */
  unwatched: readonly string[];
  history?: string | undefined;
  parseForeign?: ForeignParser | undefined;
}

const STEP =
  /^\s*(#|$|(p|pick|revert|r|reword|e|edit|s|squash|f|fixup|b|break|d|drop|l|label|t|reset|m|merge|u|update-ref|noop)(\s|$))/;
const OPTIONS =
  /^(ort|recursive|resolve|octopus|ours|subtree|( '(-[pC]\d+|--(whitespace=[\w-]+|ignore-[\w-]+))')*)\n?$/;

/** Where a path leads from a folder, if its spelling tells: no link is on the way, and `..` only at its start. */
function plainTarget(folder: BytePath, path: BytePath): BytePath | undefined {
  const target = resolve(folder, path);
  const isPlain = normalize(path) === path.replace(/^\.\/(?=.)/, "") && !/[\0-\x1f]/.test(path);
  return isPlain && resolveLinks(toText(target)).links.length === 0 ? target : undefined;
}

function configContext(file: BytePath, { top, unwatched }: Ground) {
  const gitFolder = parentPath(file);
  return {
    isWatchedFolder: (path: BytePath) => isWithin(plainTarget(gitFolder, path) ?? "", top),
    isSafeRemote(path: BytePath) {
      const from = gitFolder.replace(/\/\.git$/, "");
      // Git tries both spellings. A clone of "." records a path that ends in "/.".
      const targets = [path.replace(/(?<=.)\/\.$/, ""), `${path.replace(/\/$/, "")}.git`].map((name) =>
        plainTarget(from, name),
      );
      const isSafe = (target?: BytePath) => target && !unwatched.some((folder) => isWithin(toText(target), folder));
      return (isAbsolute(path) || from !== gitFolder || !path.includes("/")) && targets.every(isSafe);
    },
  };
}

function withoutExec(before: Buffer | undefined, after: Buffer): Buffer {
  const old = new Set(before?.toString("latin1").split("\n"));
  const lines = after.toString("latin1").split("\n");
  const kept = lines.filter((line) => old.has(line) || STEP.test(line));
  return kept.length === lines.length ? after : Buffer.from(kept.join("\n"), "latin1");
}

/**
 * What a regular file should hold, given what it held and holds now: its harmless changes, and no others.
 * That is `after` itself where all are harmless. Undefined stands for no file. `path` is absolute.
 */
export function harmlessPart(
  path: BytePath,
  { kind, agent: name, isInProfile }: Spot,
  [before, after]: [Buffer | undefined, Buffer | undefined],
  ground: Ground,
): Buffer | undefined {
  const agent = allAgents().find((known) => known.name === name);
  if (kind === "git-config") return harmlessConfig(before, after, configContext(path, ground));
  const syntax = { isJson: formatOf(path) === "json", parse: (file: Buffer) => ground.parseForeign?.(path, file) };
  // What a profile's agent trusts runs only confined, and to set that aside would make it ask at every start.
  const trust = isInProfile && agent?.trust && path.endsWith(`/${agent.trust.file}`) ? [agent.trust.key] : [];
  const harmless = [...(agent?.harmlessSettings ?? []).map((key) => key.split(".")), ...trust];
  if (kind === "settings") return harmlessSettings(before, after, harmless, syntax);
  // A profile without its rules or hooks would give later runs more room.
  if (!after) return isInProfile && kind === "code" ? before : undefined;
  if (kind === "state" && agent)
    return harmlessState(
      before,
      after,
      { ...agent, codeKeys: agent.codeKeys.filter((key) => key !== trust[0]?.at(-1)) },
      syntax,
    );
  if (kind === "dotenv") return harmlessDotenv(before, after);
  if (kind === "git-steps") return withoutExec(before, after);

  const text = after.toString("latin1");
  const folder = parentPath(path);
  const leadsToGitFolder = (target = "\0") => ground.gitFolders.has(plainTarget(folder, target) ?? "");
  // A clone of a fork borrows the fork's history, and has no objects without it.
  const leadsToHistory = (target = "\0") =>
    ground.history !== undefined && isWithin(toText(plainTarget(folder, target) ?? ""), ground.history);
  const isHarmless =
    (kind === "git-alternates" && !before && leadsToHistory(/^(\/.*)\n$/.exec(text)?.[1])) ||
    (kind === "git-options" && OPTIONS.test(text)) ||
    (kind === "git-pointer" && !before && leadsToGitFolder(/^gitdir: (.*\S)\n?$/.exec(text)?.[1])) ||
    (kind === "git-common" && /\/worktrees\/[^/]+$/.test(folder) && text === "../..\n" && leadsToGitFolder("../.."));
  return isHarmless ? after : before;
}
