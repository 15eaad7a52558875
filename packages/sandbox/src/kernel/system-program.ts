import { existsSync } from "node:fs";

const FOLDERS = ["/usr/bin", "/bin", "/usr/local/bin", "/run/current-system/sw/bin"];

/** A program that runs outside the sandbox. PATH is not searched: it often names folders that a sandbox can write. */
export const systemProgram = (name: string): string | undefined =>
  FOLDERS.map((folder) => `${folder}/${name}`).find((path) => existsSync(path));
