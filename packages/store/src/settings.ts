/** What a store remembers from call to call. */
export interface Settings {
  keep: number;
  method: "thin" | "tail";
  /** In bytes. Null is no limit. */
  maxSize: number | null;
  /** Patterns as in .backupignore, over which they prevail. */
  exclude: string[];
}

export const DEFAULT_SETTINGS: Settings = { keep: 100, method: "thin", maxSize: null, exclude: [] };

/** Snapshots are deleted on the word of these, so nothing doubtful passes. */
export const areSettings = ({ keep, method, maxSize, exclude }: Settings): boolean =>
  Number.isInteger(keep) &&
  keep >= 1 &&
  (method === "thin" || method === "tail") &&
  (maxSize === null || (Number.isFinite(maxSize) && maxSize > 0)) &&
  Array.isArray(exclude) &&
  exclude.every((pattern) => typeof pattern === "string");
