import { relative } from "node:path";
import { nearPath, report, t } from "@paddock/cli";
import { enclosingFork, type Fork } from "@paddock/forks";
import type { State } from "@paddock/machines";
import type { AgentEntry, Config } from "../config/types.ts";
import type { Context } from "../context.ts";
import { bringUp } from "../life/running.ts";
import { ensureMounted, isMounted, mountsOf, standingOf, unmount } from "../life/shares.ts";
import { type Machine, stateOfMachine } from "../machine.ts";
import type { Watched } from "./attend.ts";
import { expectMountable, isLent, takeBackLoans } from "./loans.ts";
import { chooseSite, projectOf } from "./site.ts";
import type { Options } from "./start.ts";

/** A running machine, and the folder that an agent is to work in. */
export interface Workplace {
  machine: Machine;
  /** What the machine has, besides `loans`. */
  state: State;
  wasRunning: boolean;
  /** The share that holds `folder`. */
  share: Watched;
  /** On the host, like `project`. */
  folder: string;
  project: string;
  /** To be mounted for this run. */
  loans: Watched[];
  fork?: Fork;
}

export interface Wish {
  config: Config;
  entry: AgentEntry;
  folder: string;
  options: Options;
  /** Whether the user has just agreed to a first VM for this folder. */
  isFirst: boolean;
}

/** A folder that has left the config gets no snapshots, so no agent starts where it could be changed. */
async function closeUnlisted(context: Context, machine: Machine, state: State): Promise<State> {
  const mounts = await mountsOf(context, machine);
  const unlisted = state.shares.filter(
    (share) => !share.isReadOnly && standingOf(share, mounts) === "unlisted" && !isLent(machine, share),
  );
  for (const share of unlisted) {
    await context.ask.insist(
      t`${machine.vm.name} can write ${share.source}, which is not in the config. Unmount that?`,
    );
    await unmount(machine, share);
  }
  return unlisted.length > 0 ? stateOfMachine(machine) : state;
}

async function running(context: Context, machine: Machine) {
  await takeBackLoans(machine).catch(report);
  const before = await stateOfMachine(machine);
  const state = await closeUnlisted(context, machine, await bringUp(context, machine, { state: before }));
  return { machine, state, wasRunning: before.status === "running" };
}

async function inMount(context: Context, { config, entry, folder, options, isFirst }: Wish): Promise<Workplace> {
  const site = await chooseSite(context, config, entry, folder, options.vm);
  const { machine } = site;
  const { name } = machine.vm;
  const mount =
    site.mount ?? (await (await import("./first-time.ts")).offerMount(context, projectOf(folder), name, isFirst));
  const up = await running(context, machine);
  if (!isMounted(up.state, mount)) {
    if (site.mount && !options["auto-mount"] && !context.ask.isAgreed) {
      const question = t`${nearPath(mount.source)} is not mounted in ${name}. Mount it?`;
      await context.ask.insist(question, { instead: t`give --auto-mount` });
    }
    await ensureMounted(context, machine, mount, up.state);
    up.state = await stateOfMachine(machine);
  }
  return { ...up, share: mount, folder, project: mount.source, loans: [] };
}

async function inFork(context: Context, { config, entry, folder, options }: Wish, around?: Fork): Promise<Workplace> {
  const { closeSource, folderIn, forkOf, sharesOf } = await import("./in-fork.ts");
  const project = around?.source ?? projectOf(folder);
  await expectMountable(context, project);
  const site = await chooseSite(context, config, entry, around ? project : folder, options.vm);
  const up = await running(context, site.machine);
  await closeSource(context, site, up.state, project);
  const fork = around && options.name === undefined ? around : await forkOf(project, options.name);
  const loans = sharesOf(fork, site);
  return {
    ...up,
    state: await stateOfMachine(site.machine),
    share: loans[0] as Watched,
    folder: folderIn(fork, relative(around?.path ?? project, folder)),
    project,
    loans,
    fork,
  };
}

export function readyWorkplace(context: Context, wish: Wish): Promise<Workplace> {
  const around = enclosingFork(wish.folder);
  const { fork, name } = wish.options;
  return around || fork || name !== undefined ? inFork(context, wish, around) : inMount(context, wish);
}
