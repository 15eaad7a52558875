import { chmodSync, existsSync, mkdirSync } from "node:fs";
import {
  type BytePath,
  Folder,
  isFolder,
  isLink,
  isWithin,
  makeFolders,
  parentPath,
  readFile,
  replaceFile,
  toBytePath,
  toText,
  tryLock,
  unless,
} from "@paddock/sys";

/** Something that confine puts in a sandbox's home. A function makes a file's text from what the file held. */
export type Furnishing =
  { link: string; writesBack?: boolean } | { text: string | ((earlier: Buffer | undefined) => string) };

/** By name in the home. */
export type Furnishings = Map<string, Furnishing>;

/** Lists what confine put there. The sandbox can change it, and by that only have its own files removed. */
const INVENTORY = ".confine-inventory";
const MAX_FILE = 64 * 2 ** 20;

/** Adds a furnishing, unless an earlier one has its place, or a place above or below it. */
export function furnish(all: Furnishings, name: string, furnishing: Furnishing): void {
  for (const taken of all.keys()) if (isWithin(name, taken) || isWithin(taken, name)) return;
  all.set(name, furnishing);
}

export const readSmall = (home: Folder, path: BytePath) =>
  unless(["EFBIG", "EACCES", "EINVAL", "ENAMETOOLONG"], () => readFile(home, path, MAX_FILE));

/** Frees a name. What a command made there may be a login or a history, so it is kept beside. */
function clear(home: Folder, path: BytePath): void {
  const found = home.stat(path);
  if (!found) return;
  unless(["ENOENT"], () => (isLink(found) ? home.unlink(path) : home.rename(path, home, `${path}.${Date.now()}`)));
}

function makeWay(home: Folder, folder: BytePath): void {
  if (folder) makeWay(home, parentPath(folder));
  const found = home.stat(folder);
  if (found && isFolder(found)) return void ((found.mode & 0o700) === 0o700 || home.chmod(folder, 0o700));
  clear(home, folder);
  makeFolders(home, folder, 0o700);
}

function place(home: Folder, path: BytePath, furnishing: Furnishing): void {
  const found = unless(["EACCES"], () => home.stat(path));
  if ("link" in furnishing) {
    const target = toBytePath(furnishing.link);
    if (found && isLink(found) && home.readLink(path) === target) return;
    makeWay(home, parentPath(path));
    clear(home, path);
    unless(["EEXIST"], () => home.symlink(target, path));
    return;
  }
  const earlier = found && readSmall(home, path);
  const text = Buffer.from(typeof furnishing.text === "string" ? furnishing.text : furnishing.text(earlier));
  if (earlier?.equals(text)) return;
  makeWay(home, parentPath(path));
  if (found && isFolder(found)) clear(home, path);
  replaceFile(home, path, text, 0o600);
}

function removeStale(home: Folder, path: BytePath): void {
  unless(["EINVAL", "EACCES", "ENAMETOOLONG"], () => {
    const found = home.stat(path);
    if (found && !isFolder(found)) home.unlink(path);
  });
}

/**
 * Makes a sandbox's home hold `furnishings`, and nothing that confine put there for an earlier run, unless
 * that run is still going. Returns the open home, which marks it as in use.
 */
export function layOutHome(path: string, furnishings: Furnishings): Folder {
  if (existsSync(path)) chmodSync(path, 0o700);
  else mkdirSync(path, { recursive: true, mode: 0o700 });
  const home = Folder.open(path);
  const wanted = new Map([...furnishings].map(([name, furnishing]) => [toBytePath(name), furnishing]));
  const listed = readSmall(home, INVENTORY)?.toString("latin1").split("\0") ?? [];
  const stale = listed.filter((name) => name && !wanted.has(name));
  if (tryLock(home.fd, "exclusive")) for (const name of stale.splice(0)) removeStale(home, name);
  tryLock(home.fd, "shared");
  place(home, INVENTORY, { text: toText([...wanted.keys(), ...stale].join("\0")) });
  for (const [name, furnishing] of wanted) place(home, name, furnishing);
  return home;
}
