import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

const DEFAULTS = { CACHE: ".cache", CONFIG: ".config", DATA: ".local/share", STATE: ".local/state" };

/** A path in one of the user's XDG base folders. The specification says to ignore a relative setting. */
export function userPath(kind: keyof typeof DEFAULTS, ...names: string[]): string {
  const setting = process.env[`XDG_${kind}_HOME`];
  return join(setting && isAbsolute(setting) ? setting : join(homedir(), DEFAULTS[kind]), ...names);
}
