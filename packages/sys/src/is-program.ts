import { accessSync, constants, existsSync, statSync } from "node:fs";
import { DENIED, MISSING, unless } from "./libc.ts";

/** Whether a path leads to a file that this process may run. */
export function isProgram(path: string): boolean {
  const check = () => {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  };
  return existsSync(path) && unless([...MISSING, ...DENIED], check) === true;
}
