import { statSync } from "node:fs";
import { Failure, nearPath, shellWord, t } from "@paddock/cli";
import { projectRoot, refuseBroadFolder } from "@paddock/forks";
import { isWithin } from "@paddock/sys";
import type { AgentEntry, Config, Mount } from "../config/types.ts";
import type { Context } from "../context.ts";
import { typedFolder } from "../life/choose-mount.ts";
import type { Machine } from "../machine.ts";

export function workFolder(typed = "."): string {
  const folder = typedFolder(typed);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Failure(nearPath(folder), t`no such folder`);
}

/** The project that a new mount or fork would hold. */
export function projectOf(folder: string): string {
  const root = projectRoot(folder);
  refuseBroadFolder(root);
  return root;
}

export interface Site {
  machine: Machine;
  /** The entry of the config that holds the folder, if there is one. */
  mount: Mount | undefined;
}

/** Where an agent is to work on a folder. Fails where the config does not let it. */
export async function chooseSite(context: Context, config: Config, agent: AgentEntry, folder: string, vm?: string) {
  const around = config.mounts
    .filter(({ source }) => isWithin(folder, source))
    .sort((a, b) => b.source.length - a.source.length);
  const having = agent.vms.filter((name) => around.some((mount) => mount.vm === name));
  const names = having.length > 0 ? having : agent.vms;
  const choose = () => context.ask.pick(t`Which VM?`, names, t`name one with --vm: ${names.join(", ")}`);
  const machine = await context.machine(vm ?? (names.length > 0 ? await choose() : undefined));
  const { name } = machine.vm;
  if (!agent.vms.includes(name)) {
    throw new Failure(
      agent.name,
      t`the config does not put this agent in ${name}`,
      t`choose from: ${agent.vms.join(", ")}`,
    );
  }
  const mount = around.find((one) => one.vm === name);
  // A folder that is kept from an agent in one VM is not handed to it by a new mount in another.
  const ruling = mount ?? around.find(({ allowedAgents }) => allowedAgents?.includes(agent.name) === false);
  const allowed = ruling?.allowedAgents ?? machine.vm.allowedAgents;
  if (allowed && !allowed.includes(agent.name)) {
    const where = ruling?.allowedAgents ? shellWord(nearPath(ruling.source)) : name;
    throw new Failure(
      agent.name,
      t`is not among the allowed_agents of ${where}`,
      t`choose from: ${allowed.join(", ")}`,
    );
  }
  return { machine, mount } satisfies Site;
}
