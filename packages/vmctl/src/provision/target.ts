import type { Driver, Spec, Watcher } from "@paddock/machines";
import type { Config, Proxies } from "../config/types.ts";
import type { Machine } from "../machine.ts";

/** One program, known by its download. */
export interface PinnedTool {
  name: string;
  url: string;
  sha256: string;
  /** Its file in an archive, where that is not called `name`. */
  path?: string | undefined;
}

/** A word such as `rust`, `nodejs:20` or `apt:jq`, or a pinned tool. */
export type InstallEntry = string | PinnedTool;

/** A machine, and what the config wants in it. */
export interface Target {
  driver: Driver;
  spec: Spec;
  install: InstallEntry[];
  /** By type. */
  agents: string[];
  watcher: Watcher;
  /** Gives the named machine's commands the configured proxy while `job` lasts. */
  withProxy?<T>(job: (proxy: { env: Record<string, string> }) => Promise<T>, machine: string): Promise<T>;
}

export function targetOf(
  config: Config,
  { vm, spec, driver }: Machine,
  watcher: Watcher,
  _own: Partial<Proxies> = {},
): Target {
  const agents = config.agents.filter(({ vms }) => vms.includes(vm.name)).map(({ type }) => type);
  return { driver, spec, install: vm.install, agents: [...new Set(agents)], watcher };
}
