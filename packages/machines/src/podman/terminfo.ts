import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { machinePath } from "../records.ts";
import { writePrivately } from "../stored.ts";

const SYSTEM = ["/etc/terminfo", "/lib/terminfo", "/usr/share/terminfo"];

/** Gives the guest the host's description of this terminal, since images lack those of kitty, Ghostty and others. */
export function handOverTerminfo(name: string): void {
  const { TERM = "", TERMINFO = "", TERMINFO_DIRS = "" } = process.env;
  if (!/^\w[\w.+-]*$/.test(TERM)) return;
  const entry = join(TERM.charAt(0), TERM);
  const copy = machinePath(name, "handed/terminfo", entry);
  if (existsSync(copy)) return;
  const folders = [TERMINFO, join(homedir(), ".terminfo"), ...TERMINFO_DIRS.split(":"), ...SYSTEM].filter(Boolean);
  const found = folders.map((folder) => join(folder, entry)).find(existsSync);
  if (found) writePrivately(copy, readFileSync(found));
}
