import { accessSync, constants, existsSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { DENIED, MISSING, unless } from "./libc.ts";

/** Whether a path leads to a file that this process may run. */
export function isProgram(path: string): boolean {
  const check = () => {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  };
  return existsSync(path) && unless([...MISSING, ...DENIED], check) === true;
}

/** Where a program is installed. A relative entry of PATH would let the current folder choose it. */
export const findProgram = (name: string, path = process.env.PATH ?? ""): string | undefined =>
  path
    .split(":")
    .filter(isAbsolute)
    .map((folder) => join(folder, name))
    .find(isProgram);
