import { readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(__dirname, "..");

export const packageJson = (folder: string) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));

export const commands = Object.keys(packageJson(".").bin);
