import { type BytePath, childPath, lastName, parentPath } from "./byte-path.ts";
import type { Folder } from "./folder.ts";

/** Some disks that heed case still take two forms of an accented letter for the same. */
const PLAIN = /^[ -~]*$/;

/**
 * Where a disk ignores letter case, a path also finds a file that is spelled otherwise. This tests that each name
 * on the way to an existing path is as listed. It lists a folder once at most, so it does not see later changes.
 */
export function spellingTest(folder: Folder): (path: BytePath) => boolean {
  const listings = new Map<BytePath, Set<BytePath>>();
  const heedCase = new Set<BytePath>();

  /** One stat can spare the listing of a large folder. */
  function showsCase(parent: BytePath, name: BytePath): boolean {
    const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
    return !folder.stat(childPath(parent, other)) && folder.stat(childPath(parent, name)) !== undefined;
  }

  function isSpelledSo(path: BytePath): boolean {
    if (path === "") return true;
    const [parent, name] = [parentPath(path), lastName(path)];
    if (heedCase.has(parent) && PLAIN.test(name)) return true;
    if (!listings.has(parent)) {
      if (!isSpelledSo(parent)) return false;
      if (PLAIN.test(name) && showsCase(parent, name)) {
        heedCase.add(parent);
        return true;
      }
      listings.set(parent, new Set(folder.list(parent)));
    }
    return listings.get(parent)?.has(name) === true;
  }

  return isSpelledSo;
}
