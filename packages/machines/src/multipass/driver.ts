import { Failure, t } from "@paddock/cli";
import { findProgram } from "@paddock/sys";
import type { Driver, DriverOptions, State } from "../driver.ts";
import { keep, peekThroughKeeper, reviveKeeper } from "../keeper/client.ts";
import { readDuties } from "../keeper/duties.ts";
import { notRunning, recordOf, stateOf, withMachineLock } from "../records.ts";
import { isSourceThere } from "../share-list.ts";
import { execOverSsh, type SshTarget, sshArguments } from "../ssh.ts";
import { type Instance, instanceNamed, instances, isUp } from "./client.ts";
import { type Details, knownAddress, type Machine, noteAddress, notOurs, openMachine, targetOf } from "./machine.ts";

const life = () => import("./life.ts");
const running = () => import("./running.ts");
const changes = () => import("./changes.ts");

const change = <T>(name: string, action: (machine: Machine) => Promise<T>): Promise<T> =>
  withMachineLock(name, () => action(openMachine(name)));

/** Also for an unfinished machine. For an absent one there is nothing to do. */
const end = (name: string, action: (machine: Machine) => Promise<void>): Promise<void> =>
  withMachineLock(name, async () => {
    const machine = recordOf<Details>("multipass", name);
    if ((!machine || machine.details.isReplaced) && (await instanceNamed(name))) throw notOurs(name);
    if (machine) await action(machine);
  });

function stateOfInstance(name: string, instance: Instance | undefined): State {
  const machine = recordOf<Details>("multipass", name);
  // Multipass starts its VMs again after the host has restarted, perhaps at another address.
  if (machine?.isFinished) noteAddress(name, instance);
  if (!instance) return stateOf(machine?.isFinished ? undefined : machine, false);
  if (machine && !machine.details.isReplaced) return stateOf(machine, isUp(instance));
  return { ...stateOf(undefined, false), status: isUp(instance) ? "running" : "stopped", isOurs: false };
}

async function reach(name: string): Promise<{ machine: Machine; target: SshTarget }> {
  const machine = openMachine(name);
  const address = knownAddress(name) ?? noteAddress(name, await instanceNamed(name));
  if (!address) throw notRunning(name);
  // Without duties, it was started by Multipass's own tools.
  if (readDuties(name)) await reviveKeeper(name);
  else await keep(name, { net: "open", shares: machine.shares.filter(isSourceThere) });
  return { machine, target: targetOf(machine, address) };
}

async function hasNoImages(subject: string): Promise<never> {
  throw new Failure(subject, t`vmctl keeps no images for Multipass`);
}

export const multipassDriver = (options: DriverOptions): Driver => ({
  name: "multipass",
  checkHost: async () => (await import("./host.ts")).checkHost(),
  async states(names) {
    const isKnown = findProgram("multipass") || names.some((name) => recordOf("multipass", name));
    const all = isKnown ? await instances() : undefined;
    return new Map(names.map((name) => [name, stateOfInstance(name, all?.get(name))]));
  },
  create: (spec, watcher) => withMachineLock(spec.name, async () => (await life()).create(spec, options, watcher)),
  adopt: (spec, watcher) => withMachineLock(spec.name, async () => (await life()).adopt(spec, options, watcher)),
  start: (spec, watcher) => change(spec.name, async (machine) => (await running()).start(machine, spec, watcher)),
  stop: (name) => end(name, async (machine) => (await running()).stop(machine)),
  destroy: (name) => end(name, async (machine) => (await life()).destroy(machine)),
  async exec(name, command) {
    const { machine, target } = await reach(name);
    return execOverSsh(target, { ...command, env: { ...machine.details.variables, ...command.env } });
  },
  peek: peekThroughKeeper,
  ssh: async (name, sshOptions, command) => ({ argv: sshArguments((await reach(name)).target, sshOptions, command) }),
  mount: (name, share) => change(name, async (machine) => (await changes()).mount(machine, share)),
  unmount: (name, target) => change(name, async (machine) => (await changes()).unmount(machine, target)),
  save: (name, label) => change(name, async (machine) => (await changes()).save(machine, label)),
  restore: (spec, label, watcher) =>
    change(spec.name, async (machine) => (await changes()).restore(machine, spec, label, watcher)),
  capture: hasNoImages,
  images: async () => [],
  removeImage: hasNoImages,
});
