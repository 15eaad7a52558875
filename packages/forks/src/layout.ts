import { basename, dirname, join } from "node:path";
import { t, UsageError } from "@paddock/cli";

/** The version of everything in a base but the manifest. fsfork(5) describes it. */
export const FORMAT = 1;

/** What a base holds. */
export const IN_BASE = {
  /** Comes first and goes last, so it tells our remains from a stranger's folder. */
  marker: ".gitignore",
  record: "fork.json",
  anchor: "anchor",
  shelter: ".git",
  manifest: "manifest",
  firstManifest: "manifest.json",
  ledger: "ledger.json",
  packs: "packs",
  history: "git",
  home: "home",
  /** The fork itself, while it is being made or removed. */
  tree: "tree",
  scratch: "scratch",
} as const;

export const ANCHOR_IN_FORK = "fsfork-anchor";

export const MARKER_TEXT = "# The base of a fork: see fsfork(5).\n*\n";

export const baseOf = (forkPath: string): string => join(dirname(forkPath), `.${basename(forkPath)}.base`);

/** The name of the fork that a folder of this name would be the base of. */
export const forkNameOf = (baseName: string): string | undefined => baseName.match(/^\.(.+)\.base$/s)?.[1];

export function namedForkPath(source: string, name: string): string {
  if (/^[^/\p{Cc}]+$/u.test(name) && name.trim() === name && !name.endsWith(".")) return `${source}.${name}`;
  throw new UsageError(name, t`cannot be the name of a fork`, t`use a word such as 1 or fix-login, without a slash`);
}
