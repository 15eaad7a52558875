import { allowOperands, print, printable, t, UsageError } from "@paddock/cli";
import type { AgentEntry, Config } from "../../config/types.ts";
import type { Context } from "../../context.ts";
import type { Handler } from "../../handler.ts";
import { forEach } from "../../life/each.ts";
import { bringUp } from "../../life/running.ts";
import type { Selection } from "../agent-tasks.ts";
import type { install as table } from "../commands.ts";
import { installAgent, rollBackAgent } from "../provision.ts";
import { agentTypes, sourceOf } from "../sources.ts";
import { targetOf } from "../target.ts";
import { VERSION } from "../words.ts";
import { downloadProxies } from "./proxy-option.ts";

/** An entry of the config, or a type that has none. */
type Wanted = Pick<AgentEntry, "type"> & Partial<AgentEntry>;

function agentsNamed({ agents }: Config, name: string): Wanted[] {
  const entry = agents.find((one) => one.name === name);
  if (entry) return [entry];
  const { type } = sourceOf(name);
  const entries = agents.filter((one) => one.type === type);
  return entries.length > 0 ? entries : [{ type }];
}

function askForAgent({ ask }: Context, { agents }: Config): Promise<string> {
  const names = agents.length > 0 ? agents.map(({ name }) => name) : agentTypes();
  return ask.pick(t`Which agent?`, names, t`name one of ${names.join(", ")}, or give --all`);
}

function splitVersion(typed: string): [name: string, version: string] {
  const [, name = typed, given = "latest"] = /^(.+)@(.*)$/s.exec(typed.trim()) ?? [];
  const version = given.toLowerCase() === "latest" ? "" : given.replace(/^v(?=\d)/i, "");
  if (given !== "" && (version === "" || VERSION.test(version))) return [name, version];
  throw new UsageError(typed, t`does not name a version`, t`write it like ${name}@2.1.0`);
}

function summary(vm: string, type: string, { version, before }: Selection): string {
  if (before === undefined) return t`${vm}: ${type} ${version} is installed`;
  return before === version ? t`${vm}: ${type} ${version} is up to date` : t`${vm}: ${type} ${before} -> ${version}`;
}

export const install: Handler<typeof table> = async (context, { operands, options }) => {
  allowOperands(operands, options.all ? 1 : 2);
  const [typed, vmName] = options.all ? [undefined, ...operands] : operands;
  if (vmName !== undefined && options["all-vms"]) throw new UsageError("--all-vms", t`does not go with ${vmName}`);
  const config = await context.config();
  const [name, version] = options.all ? [undefined, ""] : splitVersion(typed ?? (await askForAgent(context, config)));
  if (version && options.rollback) throw new UsageError("--rollback", t`does not go with ${version}`);
  const agents: Wanted[] = name === undefined ? config.agents : agentsNamed(config, name);
  if (agents.length === 0) throw new UsageError("--all", t`the config has no agent`, t`name the agent to install`);

  const isChosen = vmName !== undefined || agents.some(({ vms }) => !vms);
  const machines = await context.machines(vmName, options["all-vms"] || !isChosen);
  const isEverywhere = options["all-vms"] || (isChosen && !options.all);
  const jobs = machines.flatMap((machine) => {
    const here = agents.filter(({ vms }) => isEverywhere || vms?.includes(machine.vm.name));
    const distinct = here.filter(({ type }, at) => here.findIndex((other) => other.type === type) === at);
    return distinct.map((agent) => ({ machine, agent, source: sourceOf(agent.type) }));
  });
  return forEach(jobs, async ({ machine, agent, source }) => {
    const proxies = await downloadProxies(machine.vm, agent, options.proxychains);
    await bringUp(context, machine);
    const target = targetOf(config, machine, context.watcher, proxies);
    const selection = await (options.rollback ? rollBackAgent(target, source) : installAgent(target, source, version));
    print(`${printable(summary(machine.vm.name, source.type, selection))}\n`);
  });
};
