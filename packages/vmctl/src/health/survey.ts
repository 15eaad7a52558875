import { toFailure } from "@paddock/cli";
import type { DriverName, Share, State } from "@paddock/machines";
import { findSnapshot } from "@paddock/store";
import type { Config, Mount } from "../config/types.ts";
import { type TunnelState, tunnelStates } from "../forwarding/state.ts";
import type { Agents } from "../life/agents-from-files.ts";
import { agentsIn } from "../life/guest-look.ts";
import { isMounted, shareOf } from "../life/shares.ts";
import { type Machine, withStates } from "../machine.ts";
import { checkUnattended } from "../run/unattended.ts";

export interface MountReport extends Share {
  /** "changed" is mounted, but not as the config has it now. "unlisted" is mounted, and not in the config. */
  state: "mounted" | "unmounted" | "changed" | "unlisted";
  backup: string | null;
  lastSnapshot: { name: string; time: string } | null;
}

export interface VmReport {
  name: string;
  driver: DriverName;
  /** "foreign" is a machine that vmctl neither made nor adopted. */
  state: State["status"] | "foreign" | "unknown";
  resources: { configured: Required<State["resources"]>; real: State["resources"] };
  saves: string[];
  mounts: MountReport[];
  tunnels: TunnelState[];
  /** What only the guest knows is null where it cannot be asked. */
  agents: { configured: string[]; installed: Agents["agents"] | null; running: Agents["running"] | null };
  /** Why the driver or the guest did not answer. */
  problem: string | null;
}

/** A driver that fails takes only its own machines out of view. */
export async function statesOrErrors(machines: readonly Machine[]): Promise<[Machine, State | Error][]> {
  const names = new Set(machines.map(({ driver }) => driver.name));
  const groups = Array.from(names, (name) => machines.filter(({ driver }) => driver.name === name));
  const answers = await Promise.all(
    groups.map((group) => withStates(group).catch((error) => group.map((one) => [one, toFailure(error)] as const))),
  );
  const states = new Map<Machine, State | Error>(answers.flat(1));
  return machines.map((machine) => [machine, states.get(machine) as State | Error]);
}

async function mountReport(mount: Mount, state: State | undefined): Promise<MountReport> {
  const last = await findSnapshot({ source: mount.source, store: mount.backup }, "latest").catch(() => undefined);
  const isShared = state?.shares.some(({ source }) => source === mount.source);
  return {
    ...shareOf(mount),
    state: state && isShared ? (isMounted(state, mount) ? "mounted" : "changed") : "unmounted",
    backup: mount.backup,
    lastSnapshot: last ? { name: last.name, time: new Date(last.time).toISOString() } : null,
  };
}

async function vmReport(config: Config, machine: Machine, found: State | Error): Promise<Omit<VmReport, "tunnels">> {
  const { name, cpu, ram, disk } = machine.vm;
  const state = found instanceof Error ? undefined : found;
  const inside = state?.isOurs && state.status === "running" ? await agentsIn(machine).catch(toFailure) : undefined;
  const told = inside instanceof Error ? undefined : inside;
  const mounts = config.mounts.filter(({ vm }) => vm === name);
  const unlisted = (state?.shares ?? []).filter((share) => !mounts.some(({ source }) => source === share.source));
  return {
    name,
    driver: machine.driver.name,
    state: state ? (state.isOurs ? state.status : "foreign") : "unknown",
    resources: { configured: { cpu, ram, disk }, real: state?.resources ?? {} },
    saves: state?.saves ?? [],
    mounts: [
      ...(await Promise.all(mounts.map((mount) => mountReport(mount, state)))),
      ...unlisted.map((share) => ({ ...shareOf(share), state: "unlisted" as const, backup: null, lastSnapshot: null })),
    ],
    agents: {
      configured: config.agents.filter(({ vms }) => vms.includes(name)).map((agent) => agent.name),
      installed: told?.agents ?? null,
      running: told?.running ?? null,
    },
    problem: [found, inside].find((one) => one instanceof Error)?.message ?? null,
  };
}

export async function survey(config: Config, machines: readonly Machine[]): Promise<VmReport[]> {
  const found = await statesOrErrors(machines);
  for (const [, state] of found) if (!(state instanceof Error)) await checkUnattended(state);
  const reports = await Promise.all(found.map(([machine, state]) => vmReport(config, machine, state)));
  const tunnels = tunnelStates(config);
  return reports.map((report) => ({
    ...report,
    tunnels: tunnels.filter(({ vm }) => vm === report.name),
  }));
}
