/**
 * A name or a relative path, held as one character for each byte (Latin-1), so that any name that
 * the kernel allows survives, and strings sort as bytes do. The empty path is the folder itself.
 */
export type BytePath = string;

const NOT_ASCII = /[\x80-\uffff]/;

export const toBytePath = (text: string): BytePath =>
  NOT_ASCII.test(text) ? Buffer.from(text).toString("latin1") : text;

/** For people to read. Bytes that are not UTF-8 do not survive this. */
export const toText = (path: BytePath): string =>
  NOT_ASCII.test(path) ? Buffer.from(path, "latin1").toString() : path;

/** koffi encodes a string as UTF-8, which is right only for ASCII. */
export const toNative = (path: BytePath): string | Buffer =>
  NOT_ASCII.test(path) ? Buffer.from(`${path}\0`, "latin1") : path;

export const childPath = (folder: BytePath, name: BytePath): BytePath => (folder ? `${folder}/${name}` : name);

export const parentPath = (path: BytePath): BytePath => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

export const lastName = (path: BytePath): BytePath => path.slice(path.lastIndexOf("/") + 1);

/** Whether `path` is `folder` or lies below it. Both are normalised, and both relative or both absolute. */
export const isWithin = (path: string, folder: string): boolean =>
  folder === "" || folder === "/" || (path.startsWith(folder) && (path[folder.length] ?? "/") === "/");

/** `isWithin` for any of many relative folders, in a time that does not grow with their number. */
export function withinAny(folders: Iterable<BytePath>): (path: BytePath) => boolean {
  const tops = new Set(folders);
  const test = (path: BytePath): boolean => tops.has(path) || (path !== "" && test(parentPath(path)));
  return tops.has("") ? () => true : (path) => tops.size > 0 && test(path);
}
