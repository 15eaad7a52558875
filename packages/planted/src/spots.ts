import type { Role } from "@paddock/agents";
import { type BytePath, isWithin, parentPath } from "@paddock/sys";

/** How a file is judged. Each of git's kinds is one file, with changes of its own that are harmless. */
export type Kind =
  Role | "dotenv" | "git-config" | "git-steps" | "git-options" | "git-pointer" | "git-common" | "git-alternates";

/** A path, there or not, from which git or an agent would take code. It stands for all that is below it too. */
export interface Spot {
  kind: Kind;
  /** The agent that reads it. */
  agent?: string;
  /** Whether it lies in a profile, and so is read only by a confined agent. */
  isInProfile?: boolean;
  /** Patterns for the names of those files directly in it that are data. */
  dataNames?: string[];
  /** Whether it lies among a project's own files, which git may track. */
  isInProject?: boolean;
  /** For a project's file that git runs: the configuration file, by absolute path, that makes it do so. */
  runBy?: BytePath;
}

/** By absolute path, or by path in a watched folder. */
export type Spots = Map<BytePath, Spot>;

/** The deepest spot that holds a path. */
export function spotOf(spots: Spots, path: BytePath): Spot | undefined {
  for (let at = path; ; at = parentPath(at)) {
    const spot = spots.get(at);
    if (spot || at === "") return spot;
  }
}

/** Whether a path lies in a spot whose every change counts. A milder spot in there would be a hole. */
export const isCode = (spots: Spots, path: BytePath): boolean =>
  ["code", "scratch"].includes(spotOf(spots, path)?.kind ?? "");

/** Those of some absolute spots that reach into `top`, by their path in it. */
export function spotsWithin(spots: Spots, top: BytePath): Spots {
  const within: Spots = new Map();
  const above = spotOf(spots, top);
  if (above) within.set("", above);
  for (const [path, spot] of spots) if (isWithin(path, top)) within.set(path.slice(top.length + 1), spot);
  return within;
}
