import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A path among the scripts that vmctl sends into guests. */
export const guestPath = (...names: string[]): string => join(__dirname, "guest", ...names);

export const guestScript = (name: string): string => readFileSync(guestPath(`${name}.sh`), "utf8");
