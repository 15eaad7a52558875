// What the forwarder of a config tells others. It counts only while the forwarder holds its lock.

import { mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { areTexts, isHeld, pause, readStored, statePath, writeStored } from "@paddock/machines";
import { pathKey, tryLock } from "@paddock/sys";
import type { Config } from "../config/types.ts";
import { keyOf, rulesOf, showRule } from "./rules.ts";

export interface TunnelState {
  vm: string;
  rule: string;
  /** "waiting" is for its VM to run. "off" means that no forwarder has it. */
  state: "open" | "opening" | "waiting" | "failed" | "off";
  problem?: string | undefined;
}

export interface Published {
  pid: number;
  /** How many times it has been asked to look at the config, and has done so. */
  looks: number;
  /** Why it keeps to an earlier config. */
  configProblem?: string | undefined;
  tunnels: TunnelState[];
}

export const forwarderPath = (configPath: string, kind: "lock" | "json"): string =>
  statePath("forward", `${pathKey(configPath)}.${kind}`);

/** Makes this process the config's forwarder until it ends, unless there is one. */
export async function becomeForwarder(configPath: string): Promise<boolean> {
  const lock = forwarderPath(configPath, "lock");
  mkdirSync(dirname(lock), { recursive: true, mode: 0o700 });
  const fd = openSync(lock, "a", 0o600);
  // Whoever only asks whether there is a forwarder holds the lock for a moment.
  while (!tryLock(fd, "exclusive")) {
    if (isHeld(lock)) return false;
    await pause(2);
  }
  publish(configPath, { pid: process.pid, looks: 0, tunnels: [] });
  return true;
}

export const publish = (configPath: string, published: Published): void =>
  writeStored(forwarderPath(configPath, "json"), published);

/** Undefined where no forwarder runs. */
export function readPublished(configPath: string): Published | undefined {
  if (!isHeld(forwarderPath(configPath, "lock"))) return undefined;
  // A number that is not a process's would send its signals to a whole group.
  const isSound = ({ pid, tunnels }: Published) => pid > 0 && tunnels.every(({ vm, rule }) => areTexts([vm, rule]));
  return readStored(forwarderPath(configPath, "json"), isSound);
}

/** Each rule of a config, with how it stands. It runs no program. */
export function tunnelStates(config: Config): TunnelState[] {
  const rules = rulesOf(config);
  const tunnels = rules.size > 0 ? (readPublished(config.path)?.tunnels ?? []) : [];
  const known = new Map(tunnels.map((tunnel) => [keyOf(tunnel.vm, tunnel.rule), tunnel]));
  return Array.from(
    rules,
    ([key, { vm, rule }]) => known.get(key) ?? { vm: vm.name, rule: showRule(rule), state: "off" },
  );
}
