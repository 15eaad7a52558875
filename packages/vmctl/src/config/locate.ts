import { homedir } from "node:os";
import { resolve } from "node:path";
import { userPath } from "@paddock/sys";

/** The absolute path of the config, which need not exist. */
export const configPathFrom = (option: string | undefined): string =>
  resolve(option || process.env.VMCTL_CONFIG || userPath("CONFIG", "vmctl", "config.yaml"));

/** A path as it was typed where no shell expands `~`. */
export const fullPath = (typed: string, base: string, home = homedir()): string =>
  resolve(
    base,
    typed.replace(/^~(?=\/|$)/, () => home),
  );
