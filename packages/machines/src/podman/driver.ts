import { Failure, t } from "@paddock/cli";
import type { Driver, DriverOptions } from "../driver.ts";
import { notRunning, recordOf, stateOf, withMachineLock } from "../records.ts";
import { sshArguments, sshTarget } from "../ssh.ts";
import { sshdArguments } from "./arguments.ts";
import { execInContainer } from "./guest.ts";
import { containerOf, type Details, livingProcess, type Machine, openMachine } from "./machine.ts";
import { handOverTerminfo } from "./terminfo.ts";

const life = () => import("./life.ts");
const changes = () => import("./changes.ts");

const change = <T>(name: string, action: (machine: Machine) => Promise<T>): Promise<T> =>
  withMachineLock(name, () => action(openMachine(name)));

/** Also for an unfinished machine. For an absent one there is nothing to do. */
const end = (name: string, how: "stop" | "destroy"): Promise<void> =>
  withMachineLock(name, async () => {
    const machine = recordOf<Details>("podman", name);
    if (machine) await (await life())[how](machine);
  });

async function runningMachine(name: string): Promise<Machine> {
  const machine = openMachine(name);
  const init = livingProcess(name, "init");
  if (!init) throw notRunning(name);
  if (machine.details.variables.http_proxy) await (await import("./network.ts")).reviveNetwork(name, init);
  return machine;
}

export const podmanDriver = (options: DriverOptions): Driver => ({
  name: "podman",
  checkHost: async () => (await (await import("./host.ts")).inspectHost()).findings,
  states: async (names) =>
    new Map(names.map((name) => [name, stateOf(recordOf("podman", name), livingProcess(name, "init") !== undefined)])),
  create: (spec, watcher) => withMachineLock(spec.name, async () => (await life()).create(spec, options, watcher)),
  async adopt({ name }) {
    throw new Failure(
      name,
      t`vmctl adopts no containers`,
      t`make an image of it with \`podman commit\`, and name that as the image`,
    );
  },
  start: (spec, watcher) => change(spec.name, async (machine) => (await life()).start(machine, spec, watcher)),
  stop: (name) => end(name, "stop"),
  destroy: (name) => end(name, "destroy"),
  exec: async (name, command) => execInContainer(await runningMachine(name), command),
  peek: async (name, patterns) => (await import("./peek.ts")).peek(name, patterns),
  async ssh(name, sshOptions, command) {
    const machine = await runningMachine(name);
    const { key, variables } = machine.details;
    handOverTerminfo(name);
    const target = sshTarget(name, key, { through: sshdArguments(containerOf(machine), variables) });
    return { argv: sshArguments(target, sshOptions, command) };
  },
  mount: (name, share) => change(name, async (machine) => (await changes()).mount(machine, share)),
  unmount: (name, target) => change(name, async (machine) => (await changes()).unmount(machine, target)),
  save: (name, label) => change(name, async (machine) => (await changes()).save(machine, label)),
  restore: (spec, label, watcher) =>
    change(spec.name, async (machine) => (await life()).restore(machine, spec, label, watcher)),
  capture: (name, label) => change(name, async (machine) => (await changes()).capture(machine, label)),
  images: async () => (await import("./images.ts")).ownImages(),
  removeImage: async (image) => (await import("./images.ts")).removeOwnImage(image),
});
