import type { Driver, DriverOptions } from "../driver.ts";
import { peekThroughKeeper, reviveKeeper } from "../keeper/client.ts";
import { finishedRecord, notRunning, recordOf, stateOf, withMachineLock } from "../records.ts";
import { execOverSsh, type SshTarget, sshArguments } from "../ssh.ts";
import { type Details, isRunning, type Machine, targetOf } from "./machine.ts";

type Work = typeof import("./work.ts");

/** A state or a command, which are what people wait for, need none of that code. */
const locked = <T>(name: string, use: (work: Work) => Promise<T>): Promise<T> =>
  withMachineLock(name, async () => use(await import("./work.ts")));

function runningMachine(name: string): Machine {
  const machine = finishedRecord<Details>("qemu", name);
  if (!isRunning(machine)) throw notRunning(name);
  return machine;
}

/** The way into a running machine. This waits for a start that is under way, and finishes one that was killed. */
async function reach(name: string): Promise<SshTarget> {
  const machine = runningMachine(name);
  if (machine.details.run?.stage !== "ready") {
    await locked(name, (work) => work.bringUp(runningMachine(name), work.SILENT));
    return targetOf(name);
  }
  await reviveKeeper(name);
  return targetOf(name, machine);
}

function stateOfMachine(name: string) {
  const machine = recordOf<Details>("qemu", name);
  // One that is on its way up or down counts as stopped, so that those who only look at it never wait for it.
  return [name, stateOf(machine, machine?.details.run?.stage === "ready" && isRunning(machine))] as const;
}

export const qemuDriver = (options: DriverOptions): Driver => ({
  name: "qemu",
  checkHost: async () => (await import("./host.ts")).checkHost(),
  states: async (names) => new Map(names.map(stateOfMachine)),
  create: (spec, watcher) => locked(spec.name, (work) => work.create(spec, options, watcher)),
  adopt: (spec) => locked(spec.name, (work) => work.adopt(spec)),
  start: (spec, watcher) => locked(spec.name, (work) => work.start(spec, watcher)),
  stop: (name) => locked(name, (work) => work.stop(name)),
  destroy: (name) => locked(name, (work) => work.destroy(name)),
  exec: async (name, command) => execOverSsh(await reach(name), command),
  peek: peekThroughKeeper,
  ssh: async (name, sshOptions, command) => ({ argv: sshArguments(await reach(name), sshOptions, command) }),
  mount: (name, share) => locked(name, (work) => work.mount(name, share)),
  unmount: (name, target) => locked(name, (work) => work.unmount(name, target)),
  save: (name, label) => locked(name, (work) => work.save(name, label)),
  restore: (spec, label, watcher) => locked(spec.name, (work) => work.restore(spec, label, watcher)),
  capture: (name, label) => locked(name, (work) => work.capture(name, label)),
  images: async () => (await import("./images.ts")).listImages(),
  removeImage: async (image) => (await import("./images.ts")).removeImage(image),
});
