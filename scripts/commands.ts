import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(__dirname, "..");

export const packageJson = (folder: string) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));

export const commands = Object.keys(packageJson(".").bin);

/** A command's own page, and every page of ours that it leads to, but for the other commands'. */
export function manPagesOf(command: string): string[] {
  const pages = new Set([`${command}.1`]);
  for (const page of pages) {
    for (const [, name = "", section] of readFileSync(join(root, "man", page), "utf8").matchAll(/^\.Xr (\S+) (\d)/gm)) {
      const isAnothers = commands.some((other) => other !== command && name.startsWith(other));
      if (!isAnothers && existsSync(join(root, "man", `${name}.${section}`))) pages.add(`${name}.${section}`);
    }
  }
  return [...pages];
}
