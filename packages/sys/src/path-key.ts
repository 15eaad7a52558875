import { basename } from "node:path";

const plainName = (name: string): string =>
  name
    .replace(/^\.+/, "")
    .replace(/[^\w.]/g, "_")
    .slice(0, 24);

/** A short file name that stands for a path: its last name, for people, and a 64-bit FNV-1a hash of all of it. */
export function pathKey(path: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(path)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return `${plainName(basename(path))}-${hash.toString(36)}`;
}

/** A short file name of `name` and the UTC time, numbered where `isTaken` says so. */
export function timedName(name: string, isTaken: (candidate: string) => boolean): string {
  const first = `${plainName(name)}-${new Date().toISOString().replace(/[-:]|\..*/g, "")}`;
  let candidate = first;
  for (let number = 2; isTaken(candidate); number++) candidate = `${first}-${number}`;
  return candidate;
}
