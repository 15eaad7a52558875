import { readSmallFile } from "@paddock/gitdir";
import { isWithin, resolveLinks } from "@paddock/sys";

const MAX_FILE = 64 * 2 ** 20;

/** Reads a file of the user's, of which something is to go into a sandbox. Undefined where there is none. */
export type ReadUserFile = (path: string) => Buffer | undefined;

/** A link in a `writable` folder could lead to any file at all, so it leads to none. */
export const userFileReader =
  (writable: readonly string[]): ReadUserFile =>
  (path) => {
    const file = readSmallFile(path, MAX_FILE);
    const isSteered = (link: { path: string }) => writable.some((folder) => isWithin(link.path, folder));
    return file && !resolveLinks(path).links.some(isSteered) ? file : undefined;
  };
