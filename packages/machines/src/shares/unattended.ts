// What a guest changes in a share while no command attends it. With this list, a later check can tell the guest's
// changes from the user's own. It is kept for as long as its file exists.
import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { type BytePath, MISSING, pathKey, uniqueName, unless, withFd } from "@paddock/sys";
import { statePath } from "../records.ts";

/** Past this, the whole share counts as changed. */
const MOST_BYTES = 32 * 2 ** 20;

const listOf = (source: string): string => statePath("unattended", pathKey(source));

const sizeOf = (list: string): number | undefined => statSync(list, { throwIfNoEntry: false })?.size;

/** For the file server: the function that adds paths to a share's list. */
export function changeNoter(source: string): (paths: () => BytePath[]) => void {
  const list = listOf(source);
  const noted = new Set<BytePath>();
  let expected = 0;
  return (paths) => {
    const size = sizeOf(list);
    if (size !== expected) noted.clear();
    if (size === undefined) return;
    const fresh = (size > MOST_BYTES ? [""] : paths()).filter((path) => !noted.has(path));
    const text = fresh.map((path) => `${path}\0`).join("");
    if (text) appendFileSync(list, text, "latin1");
    for (const path of fresh) noted.add(path);
    expected = size + text.length;
  };
}

/** Begins a share's list, or begins it anew. */
export function noteChangesFromNow(source: string): void {
  mkdirSync(statePath("unattended"), { recursive: true, mode: 0o700 });
  const fresh = statePath("unattended", uniqueName());
  closeSync(openSync(fresh, "wx", 0o600));
  renameSync(fresh, listOf(source));
}

export const stopNotingChanges = (source: string): void => rmSync(listOf(source), { force: true });

/** Empties a share's list. Each path that it held stands for all below it too. */
export function takeNotedChanges(source: string): BytePath[] {
  const fd = sizeOf(listOf(source)) ? unless(MISSING, () => openSync(listOf(source), "r")) : undefined;
  if (fd === undefined) return [];
  return withFd(fd, () => {
    noteChangesFromNow(source);
    return readFileSync(fd, "latin1").split("\0").slice(0, -1);
  });
}
