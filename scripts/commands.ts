import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(__dirname, "..");

export const packageJson = (folder: string) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));

export const commands = Object.keys(packageJson(".").bin);

/** A command's own page, and the pages of the file formats that it refers to. */
export function manPagesOf(command: string): string[] {
  const references = readFileSync(join(root, "man", `${command}.1`), "utf8").matchAll(/^\.Xr (\S+) 5/gm);
  const formats = new Set(Array.from(references, ([, name]) => `${name}.5`));
  return [`${command}.1`, ...[...formats].filter((page) => existsSync(join(root, "man", page)))];
}
