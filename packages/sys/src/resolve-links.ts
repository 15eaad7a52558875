import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { DENIED, isMac, MISSING, unless } from "./libc.ts";

export interface Resolved {
  /** Absolute, with no link in it. From the first name that is missing, it goes on as written. */
  path: string;
  exists: boolean;
  /** Each link that was met, by its own resolved path. */
  links: { path: string; target: string }[];
}

const MAX_LINKS = 40;
const UNREACHABLE = [...MISSING, ...DENIED, "ENAMETOOLONG"];

/** Resolves an absolute path as the kernel would, and tells which links it took. */
export function resolveLinks(path: string): Resolved {
  const isPlain = (name: string) => existsSync(name) && unless(UNREACHABLE, () => realpathSync.native(name)) === name;
  if (isPlain(path)) return { path, exists: true, links: [] };
  const resolved: Resolved = { path: "/", exists: true, links: [] };
  let names = path.split("/");
  // Mostly only the last name is a link, or missing.
  if (isPlain(dirname(path))) [resolved.path, names] = [dirname(path), [basename(path)]];
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(resolved.path, name);
    const stat = unless(UNREACHABLE, () => lstatSync(next, { throwIfNoEntry: false }));
    if (stat?.isSymbolicLink() && resolved.links.length < MAX_LINKS) {
      const target = readlinkSync(next);
      resolved.links.push({ path: next, target });
      resolved.path = target.startsWith("/") ? "/" : dirname(next);
      names.unshift(...target.split("/"));
    } else {
      // macOS finds a name in any letter case, and paths are compared as text.
      resolved.path = (isMac && stat && unless(UNREACHABLE, () => realpathSync.native(next))) || next;
      resolved.exists &&= stat !== undefined && !stat.isSymbolicLink();
    }
  }
  return resolved;
}
