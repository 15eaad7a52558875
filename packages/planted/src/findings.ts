import {
  type BytePath,
  DENIED,
  type Folder,
  isFile,
  isFolder,
  isLink,
  isWithin,
  parentPath,
  readFile,
  type Stat,
  toBytePath,
  unless,
} from "@paddock/sys";
import { bytesVersion, isUntouched, liveVersion, sameVersion, type Version, wholeBytes } from "@paddock/tree";
import { findGitFolders } from "./git-spots.ts";
import { type Ground, harmlessPart } from "./harmless.ts";
import { configWithoutCode } from "./harmless-config.ts";
import { type Row, type RunRecord, versionOf } from "./record.ts";
import { isSettled, type Scan } from "./scan.ts";
import { type Spot, spotOf } from "./spots.ts";
import { spotsAfter } from "./survey.ts";
import { trackedIn } from "./tracked.ts";
import { usersEdits } from "./users-edits.ts";
import { watchedFiles } from "./watched-files.ts";

/** A path that may not stay as the run left it. */
export interface Finding {
  path: BytePath;
  /** What is to be there instead, if anything. */
  replacement: Version | undefined;
  /** Nobody would want it back, so it is neither kept nor mentioned. */
  isScratch?: boolean;
}

/** No larger file is parsed or copied. */
export const MAX_FILE = 64 * 2 ** 20;

export interface Sight {
  state: Folder;
  root: Folder;
  record: RunRecord;
  scan: Scan;
  parseForeign: Ground["parseForeign"];
  /** An earlier attempt, killed or short of space, may have taken a file away and not put the user's back. */
  wasInterrupted?: boolean | undefined;
}

/** The file or link at a path, unless it is something that cannot be compared. */
export const readable = (root: Folder, path: BytePath, stat: Stat): Version | undefined =>
  (isFile(stat) || isLink(stat)) && stat.size <= MAX_FILE
    ? unless(DENIED, () => bytesVersion(stat.mode, wholeBytes(liveVersion(root, path, stat))))
    : undefined;

function judge(sight: Sight, ground: Ground, path: BytePath, spot: Spot, row?: Row, stat?: Stat): Finding | undefined {
  const { state, root, record } = sight;
  const before = row && versionOf(state, record, row);
  if (row && stat && isUntouched(row, stat) && (!before || isSettled(row, record.time))) return undefined;
  const after = stat && readable(root, path, stat);
  if (after && sameVersion(before, after)) return undefined;
  const undo: Finding = { path, replacement: before, isScratch: spot.kind === "scratch" };
  if (!stat && before && isLink(before)) return undefined;
  if (!stat && before && sight.wasInterrupted) return undo;
  if (stat && !(after && isFile(after) && (!before || isFile(before)))) return undo;

  const [was, now] = [before && wholeBytes(before), after && wholeBytes(after)];
  let kept = was;
  try {
    kept = harmlessPart(toBytePath(root.nameOf(path)), spot, [was, now], ground);
  } catch {
    // JSON can be nested deeper than the stack. What cannot be judged is not harmless.
  }
  if (kept === now) return undefined;
  return { ...undo, replacement: kept && bytesVersion((before ?? after)?.mode ?? 0o100644, kept) };
}

/** Tracked hooks stay in a fork, for the patch. The fork's git then has to stop running them. */
function switchOff(root: Folder, config: BytePath, findings: Map<BytePath, Finding>): void {
  const disarmed = findings.get(config)?.replacement;
  const file = disarmed ? wholeBytes(disarmed) : (readFile(root, config, MAX_FILE) ?? Buffer.alloc(0));
  const inert = configWithoutCode(file);
  if (!inert.equals(file)) findings.set(config, { path: config, replacement: bytesVersion(0o100644, inert) });
}

/** Compares a watched folder with its record. The findings come in the order in which to deal with them. */
export function findPlanted(sight: Sight): Finding[] {
  const { state, root, record, scan, parseForeign } = sight;
  const top = toBytePath(root.path);
  const gitFolders = [...findGitFolders(scan.tree).gitFolders].map((path) => (path ? `${top}/${path}` : top));
  const ground: Ground = {
    top,
    gitFolders: new Set(gitFolders),
    unwatched: record.unwatched,
    history: record.history,
    parseForeign,
  };
  const spots = record.isFolder ? spotsAfter(root.path, scan, record) : new Map(record.spots);
  const files = watchedFiles(root, scan, spots);
  const rows = new Map([...record.rows, ...usersEdits(record)].map((row) => [row.path, row]));
  const isTracked = trackedIn(root);
  const findings = new Map<BytePath, Finding>();
  const armed = new Set<BytePath>();
  // The index is the command's word, and may list a repository's own files.
  const isGitsOwn = (path: BytePath) =>
    /(^|\/)\.git$/i.test(path) || gitFolders.some((folder) => isWithin(`${top}/${path}`, folder));

  for (const [path, { stat, spot }] of files) {
    const finding = judge(sight, ground, path, spot, rows.get(path), stat);
    if (!finding) continue;
    if (!(record.isFork && spot.isInProject && !isGitsOwn(path) && isTracked(path, !rows.has(path))))
      findings.set(path, finding);
    else if (spot.runBy && isWithin(spot.runBy, top)) armed.add(spot.runBy.slice(top.length + 1));
  }

  const replaced = [...findings.keys()];
  for (const [path, row] of rows) {
    if (files.has(path)) continue;
    const spot = spotOf(spots, path);
    const stat = root.stat(path);
    const undo = { path, replacement: versionOf(state, record, row) };
    // What went with its folder was removed, which is the command's right, unless a link took the folder's place.
    if (replaced.some((link) => isWithin(path, link)) || (stat && isFolder(stat) && isLink(row)))
      findings.set(path, undo);
    else if (
      spot &&
      !stat &&
      !(record.isFork && spot.isInProject) &&
      (spot.isInProfile || scan.tree.has(parentPath(path)))
    ) {
      const finding = judge(sight, ground, path, spot, row);
      if (finding) findings.set(path, finding);
    }
  }

  for (const config of armed) if (scan.tree.has(parentPath(config))) switchOff(root, config, findings);
  const strange = [...scan.tooDeep, ...scan.bases.filter((path) => !record.bases.includes(path)).reverse()];
  return [
    ...[...findings.values()].filter(({ path }) => !strange.includes(path)).sort((a, b) => (a.path < b.path ? -1 : 1)),
    ...strange.map((path) => ({ path, replacement: undefined })),
  ];
}
