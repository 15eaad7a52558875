import { chmodSync, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Failure, t, toFailure } from "@paddock/cli";
import {
  type BytePath,
  Folder,
  makeFolders,
  parentPath,
  pathKey,
  resolveLinks,
  toBytePath,
  toText,
  tryLock,
  waitForLock,
  withFd,
} from "@paddock/sys";
import { MAX_DEPTH, readState, writeState } from "@paddock/tree";
import { type Finding, findPlanted } from "./findings.ts";
import type { ForeignParser } from "./harmless-json.ts";
import { RECORD_FORMAT, type RunRecord, rowsOf, type Target } from "./record.ts";
import { emptyScan, type Scan, scanFolder } from "./scan.ts";
import { type SetAside, setAside } from "./set-aside.ts";
import { type Surroundings, surveyBefore } from "./survey.ts";
import { followLinks } from "./watched-files.ts";

const RECORDS = "running";
const KEPT = "kept";

const recordOf = (path: string): BytePath => `${RECORDS}/${pathKey(path)}.json`;
const keptRecordOf = (path: string): BytePath => `${KEPT}/${pathKey(path)}.json`;

/** The folder that holds a target's files. */
const folderOf = ({ path, isFolder }: Target): string => (isFolder ? path : dirname(path));

/** Runs `use` on the state folder while no other process makes or settles a record. */
function withState<T>(path: string, use: (state: Folder) => T): T {
  mkdirSync(`${path}/${RECORDS}`, { recursive: true, mode: 0o700 });
  return Folder.with(path, (state) => {
    waitForLock(state.fd, "exclusive");
    return use(state);
  });
}

function makeRecord(state: Folder, target: Target, scan: Scan, around: Surroundings, unwatched: readonly string[]) {
  return Folder.with(folderOf(target), (root): RunRecord => {
    const survey = surveyBefore(target, scan, around);
    const name = toBytePath(basename(target.path));
    const spots = new Map(survey.spots.map(([path, spot]) => [target.isFolder ? path : name, spot]));
    const rows = rowsOf(state, target, root, followLinks(root, scan, spots));
    const time = Date.now() * 1000;
    return { ...target, ...survey, spots: [...spots], time, unwatched, bases: scan.bases, rows };
  });
}

function readRecord(state: Folder, name: BytePath): RunRecord | undefined {
  try {
    return readState<RunRecord>(state, name, RECORD_FORMAT);
  } catch (error) {
    const { subject, problem, nextStep } = toFailure(error);
    throw new Failure(
      subject,
      problem,
      nextStep ?? t`look at that project's git hooks and settings, then remove this file`,
    );
  }
}

interface Sighting {
  parseForeign?: ForeignParser | undefined;
  since?: Scan;
  wasInterrupted?: boolean;
}

/** Sets aside those findings in the record's folder that are due. */
function disarm(state: Folder, record: RunRecord, isDue: (finding: Finding) => boolean, how: Sighting) {
  const { parseForeign, since, wasInterrupted } = how;
  const found = resolveLinks(folderOf(record));
  if (!found.exists || found.links.length > 0) return undefined;
  const { mode } = statSync(found.path);
  if ((mode & 0o500) !== 0o500) chmodSync(found.path, mode | 0o500);
  return Folder.with(found.path, (root) => {
    const scan = record.isFolder ? scanFolder(root, { since, unlock: true, knownBases: record.bases }) : emptyScan();
    const findings = findPlanted({ state, root, record, scan, parseForeign, wasInterrupted }).filter(isDue);
    return findings.length > 0 ? setAside(state, root, findings) : undefined;
  });
}

/** Disarms what the record's folder holds. The record goes once that has worked and no run is left that shares it. */
function settle(state: Folder, name: BytePath, lock: number, how: Sighting, isKept = false): SetAside | undefined {
  const record = readRecord(state, name);
  const isLast = tryLock(lock, "exclusive");
  // Only confined runs read a profile, and those that are still going need their scratch files.
  const isDue = ({ isScratch }: Finding) => isLast || !isScratch || !record?.profileOf;
  const result = record && disarm(state, record, isDue, how);
  if (result?.failures.length || !isLast) return result;
  if (record && (isKept || record.isKept)) {
    makeFolders(state, KEPT);
    state.rename(name, state, keptRecordOf(record.path));
  } else state.unlink(name);
  return result;
}

const loadParser = async (): Promise<ForeignParser> => (await import("./foreign-syntax.ts")).settingsIn;

export interface WatchOptions extends Surroundings {
  /** A folder that no sandbox can write. */
  state: string;
  /** What the sandbox can write besides the targets. */
  unwatched: readonly string[];
  /** Keeps the record after the run, for `settleLate`. */
  keepsRecord?: boolean;
  /** Goes on with the kept record, since what the last run started may still be at work. */
  resumes?: boolean;
}

/**
 * Records a target before a run, and returns the function that disarms it afterwards. Runs that overlap share
 * the first one's record, since a later one would take what was planted meanwhile for the user's own.
 */
export function watch(target: Target, scan: Scan, options: WatchOptions): () => Promise<SetAside | undefined> {
  const [deep] = scan.tooDeep;
  if (deep) {
    const top = `${target.path}/${toText(deep.slice(0, deep.indexOf("/")))}`;
    throw new Failure(top, t`holds folders nested more than ${MAX_DEPTH} deep`, t`remove them or move them up`);
  }
  const name = recordOf(target.path);
  let hasSettings = true;
  let wasInterrupted = false;
  const lock = withState(options.state, (state) => {
    if (state.stat(name)) wasInterrupted = withFd(state.openFile(name).fd, (fd) => tryLock(fd, "exclusive"));
    // The user may have changed the folder since an older record was kept.
    const kept = keptRecordOf(target.path);
    if (options.keepsRecord && state.stat(kept)) {
      if (options.resumes && !state.stat(name)) state.rename(kept, state, name);
      else state.unlink(kept);
    }
    if (!state.stat(name)) {
      const record = makeRecord(state, target, scan, options, options.unwatched);
      hasSettings = record.spots.some(
        ([, { kind, isInProject }]) => ["settings", "state"].includes(kind) && !isInProject,
      );
      writeState(state, name, RECORD_FORMAT, { ...record, isKept: options.keepsRecord });
    }
    const { fd } = state.openFile(name);
    waitForLock(fd, "shared");
    return fd;
  });
  // It loads while the sandbox starts.
  const parser = hasSettings ? new Promise((resolve) => setImmediate(resolve)).then(loadParser) : undefined;
  return async () => {
    const how = { parseForeign: await parser, since: scan, wasInterrupted };
    return withState(options.state, (state) => withFd(lock, () => settle(state, name, lock, how, options.keepsRecord)));
  };
}

/** Calls `use` for the record of each run that is no longer there to hold it. */
function eachAbandoned<T>(statePath: string, use: (state: Folder, name: BytePath, lock: number) => T | undefined): T[] {
  return withState(statePath, (state) =>
    state
      .list(RECORDS)
      .filter((file) => file.endsWith(".json"))
      .flatMap((file) => {
        const name = `${RECORDS}/${file}`;
        return withFd(state.openFile(name).fd, (lock) => (tryLock(lock, "exclusive") && use(state, name, lock)) || []);
      }),
  );
}

/** Disarms what runs that are still going have planted in a folder so far, before another run starts to read it. */
export async function settleShared(statePath: string, path: string): Promise<SetAside | undefined> {
  const name = recordOf(path);
  if (!existsSync(`${statePath}/${name}`)) return undefined;
  const parser = await loadParser();
  return withState(
    statePath,
    (state) =>
      state.stat(name) &&
      withFd(state.openFile(name).fd, (lock) => settle(state, name, lock, { parseForeign: parser })),
  );
}

/** Disarms the folders of runs that were killed before they could. */
export async function settleAbandoned(statePath: string): Promise<SetAside[]> {
  if (!existsSync(`${statePath}/${RECORDS}`) || eachAbandoned(statePath, () => true).length === 0) return [];
  const how = { parseForeign: await loadParser(), wasInterrupted: true };
  return eachAbandoned(statePath, (state, name, lock) => settle(state, name, lock, how));
}

/**
 * Disarms what was planted in a folder after its last run, going by that run's kept record. Only the paths in
 * `changed`, and those below them, are touched: any other change is the user's own.
 */
export async function settleLate(statePath: string, path: string, changed: readonly BytePath[]) {
  const parseForeign = await loadParser();
  const paths = new Set(changed);
  const isChanged = (at: BytePath): boolean => paths.has(at) || (at !== "" && isChanged(parentPath(at)));
  return withState(statePath, (state) => {
    const record = state.stat(keptRecordOf(path)) && readRecord(state, keptRecordOf(path));
    return record && disarm(state, record, (finding) => isChanged(finding.path), { parseForeign });
  });
}
