import { join } from "node:path";
import { pathKey, userPath } from "@paddock/sys";

/** A run of vmctl that a service manager is to make. */
export interface Job {
  /** The same for a config each time, and fit for a file name. */
  name: string;
  argv: string[];
  env: Record<string, string>;
  /** Otherwise it is kept running. */
  isDaily: boolean;
}

/** What systemd and launchd have in common. Each call can be repeated. */
export interface Manager {
  name: "systemd" | "launchd";
  /** Whether it runs for this user, and can be reached. */
  isThere(): Promise<boolean>;
  /** The file whose presence means that the job is installed. */
  pathOf(job: Job): string;
  /** Has it start at each login, and starts it afresh now. */
  install(job: Job): Promise<void>;
  uninstall(job: Job): Promise<void>;
  stop(job: Job): Promise<void>;
  start(job: Job): Promise<void>;
  lastLines(job: Job): Promise<string[]>;
}

// Where programs, settings and machines are found. Nothing else is kept, since anything else may be a secret.
const KEPT = /^(PATH|(VMCTL_)?LANG|XDG_(CACHE|CONFIG|DATA|STATE)_HOME|CONTAINERS_\w*CONF)$/;

export function jobFor(word: "forward" | "prune", configPath: string): Job {
  const isUsual = configPath === userPath("CONFIG", "vmctl", "config.yaml");
  const kept = Object.entries(process.env).filter((entry): entry is [string, string] => KEPT.test(entry[0]));
  return {
    name: isUsual ? `vmctl-${word}` : `vmctl-${word}-${pathKey(configPath)}`,
    argv: [process.execPath, join(__dirname, "vmctl.cjs"), "--config", configPath, "--non-interactive", word],
    env: Object.fromEntries(kept.sort()),
    isDaily: word === "prune",
  };
}
