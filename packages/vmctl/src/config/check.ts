// What the schema cannot see, because it takes two parts of the config or a look at the disk.
import { readAllowed } from "@paddock/bridges";
import { t, toFailure } from "@paddock/cli";
import { type Checked, type KeyPath, suggestion } from "@paddock/config";
import { agentTypes } from "../provision/sources.ts";
import { mountHazards } from "./mount-hazards.ts";
import type { Written } from "./schema.ts";
import type { Config } from "./types.ts";

type Mistake = Checked<Written>["mistake"];

function checkNames(config: Config, written: Written, mistake: Mistake): void {
  const vms = config.vms.map(({ name }) => name);
  const types = agentTypes();
  const agents = [...new Set([...config.agents.map(({ name }) => name), ...types])];
  function expectVms(keys: KeyPath, names: string[]): void {
    if (vms.length === 0 && names.length > 0) throw mistake(keys, t`the config has no VM`, t`add one under vms`);
    const unknown = names.find((name) => !vms.includes(name));
    if (unknown !== undefined) throw mistake(keys, t`no VM is named ${unknown}`, suggestion(unknown, vms));
  }
  function expectAgents(keys: KeyPath, names: string[] = []): void {
    const unknown = names.find((name) => !agents.includes(name));
    if (unknown !== undefined) throw mistake(keys, t`no agent is named ${unknown}`, suggestion(unknown, agents));
  }
  for (const { name, type } of config.agents) {
    if (!types.includes(type)) {
      throw mistake(["agents", name, "type"], t`${type} is not a known type of agent`, suggestion(type, types));
    }
    for (const key of ["vm", "vms"] as const) expectVms(["agents", name, key], written.agents[name]?.[key] ?? []);
  }
  for (const { name, allowedAgents, net } of config.vms) {
    expectAgents(["vms", name, "allowed_agents"], allowedAgents);
    if (net.includes("agent")) {
      const problem = t`the word agent stands for the hosts of the VM's agents, and it has none`;
      throw mistake(["vms", name, "net"], problem, t`add one under agents`);
    }
  }
  for (const [at, { vm, allowedAgents }] of config.mounts.entries()) {
    expectVms(["mounts", at, "vm"], [vm]);
    expectAgents(["mounts", at, "allowed_agents"], allowedAgents);
  }
}

function checkBridgeNames(config: Config, mistake: Mistake): void {
  for (const help of [config, ...config.agents]) {
    try {
      readAllowed(help.allow, help.bridges);
    } catch (error) {
      const { message, nextStep } = toFailure(error);
      throw mistake("name" in help ? ["agents", help.name, "allow"] : ["allow"], message, nextStep);
    }
  }
}

export function checkConfig(config: Config, written: Written, mistake: Mistake): void {
  checkNames(config, written, mistake);
  checkBridgeNames(config, mistake);
  for (const [at, hazard] of mountHazards(config, written).entries()) {
    if (hazard) throw mistake(["mounts", at, hazard.key], hazard.problem, hazard.nextStep);
  }
}
