import {
  columns,
  count,
  type ExitStatus,
  Failure,
  formatAge,
  formatSize,
  isTerminal,
  notice,
  print,
  shellWord,
  tell,
  toJson,
  UsageError,
} from "@paddock/cli";
import {
  findSnapshot,
  interruptedNotices,
  type Listing,
  listSnapshots,
  listVersions,
  type PathVersion,
} from "@paddock/store";
import { pathsInSource } from "./arguments.ts";
import type { Request } from "./command.ts";
import { printLine } from "./take.ts";

const iso = (time: number): string => new Date(time).toISOString();

const localTime = (time: number): string =>
  iso(time - new Date(time).getTimezoneOffset() * 60_000).replace(/T(.{8}).*/, " $1");

const whenCells = ({ name, time }: { name: string; time: number }): string[] => [
  name,
  localTime(time),
  formatAge(Date.now() - time),
];

function summary({ snapshots, size, settings }: Listing): string {
  const { keep, method, maxSize, exclude } = settings;
  const options = [`--keep ${keep}`, `--method ${method}`];
  if (maxSize !== null) options.push(`--max-size ${formatSize(maxSize).replace(" ", "")}`);
  for (const pattern of exclude) options.push(`--exclude ${shellWord(pattern)}`);
  return `${count(snapshots.length, "snapshot")} in ${formatSize(size)}; ${options.join(" ")}`;
}

function printSnapshots({ snapshots }: Listing, asJson: boolean): void {
  if (asJson) {
    const none = { files: null, added: null, changed: null, removed: null, alone: null };
    print(toJson(snapshots.map(({ counts, ...one }) => ({ ...one, time: iso(one.time), ...(counts ?? none) }))));
    return;
  }
  const rows = snapshots.map(({ counts, beforeWipe, beforeRestore, ...one }) => [
    ...whenCells(one),
    ...(counts ? [counts.added, counts.changed, counts.removed].map(String) : ["-", "-", "-"]),
    counts ? formatSize(counts.alone) : "-",
    beforeWipe ? "before a wipe" : beforeRestore ? "before a restore" : "",
  ]);
  if (rows.length > 0) print(columns([["NAME", "LOCAL TIME", "AGE", "ADDED", "CHANGED", "REMOVED", "ALONE"], ...rows]));
}

const octal = (mode: number): string => mode.toString(8).padStart(3, "0");

function printVersions(versions: PathVersion[], asJson: boolean): void {
  if (asJson) {
    const facts = (state: PathVersion["state"]) =>
      state && { ...state, mode: octal(state.mode), mtime: iso(state.mtime) };
    print(toJson(versions.map(({ state, ...one }) => ({ ...one, time: iso(one.time), ...facts(state) }))));
    return;
  }
  const rows = versions.map(({ change, state, ...one }) => [
    ...whenCells(one),
    change,
    ...(state ? [state.type, octal(state.mode), formatSize(state.size)] : []),
  ]);
  print(columns([["NAME", "LOCAL TIME", "AGE", "CHANGE", "TYPE", "MODE", "SIZE"], ...rows]));
}

export async function list({ call, operands, where, place }: Request): Promise<ExitStatus> {
  const { json } = call.options;
  const [path] = pathsInSource(place, where, operands);
  if (path !== undefined) {
    const versions = await listVersions(place, path);
    if (versions.length === 0) throw new Failure(operands[0] as string, "is in no snapshot");
    printVersions(versions, json);
    return 0;
  }
  const listing = await listSnapshots(place);
  printSnapshots(listing, json);
  if (!json && (isTerminal(1) || listing.snapshots.length === 0)) notice(summary(listing));
  tell(interruptedNotices(place, listing.interrupted));
  return 0;
}

export function requireWhen(name: string, when: string | undefined): string {
  if (when !== undefined) return when;
  throw new UsageError(
    name,
    "needs a WHEN",
    "give a name from `snapshot list`, latest, latest~2, before-wipe, or an age such as 10m",
  );
}

export async function printPath({ operands: [when], place }: Request): Promise<ExitStatus> {
  printLine((await findSnapshot(place, requireWhen("path", when))).path);
  return 0;
}
