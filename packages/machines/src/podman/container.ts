import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Failure, t } from "@paddock/cli";
import type { Spec, Watcher } from "../driver.ts";
import { machinePath, writeRecord } from "../records.ts";
import { type ContainerPlan, createArguments } from "./arguments.ts";
import { type Host, usableHost } from "./host.ts";
import { baseImage, commit, pruneImagesOf } from "./images.ts";
import { containerOf, type Machine, podman } from "./machine.ts";

const limitsOf = ({ cpu, ram }: Pick<Spec, "cpu" | "ram">, controllers: string[]): ContainerPlan["limits"] => ({
  ...(controllers.includes("cpu") && { cpu }),
  ...(controllers.includes("memory") && { ram }),
});

/** The container's first process, 0 where it is stopped, and undefined where there is no container. */
export async function initOf(machine: Machine): Promise<number | undefined> {
  const { stdout } = await podman([
    "ps",
    "--all",
    `--filter=name=${containerOf(machine)}`,
    "--format={{.State}} {{.Pid}}",
  ]);
  if (!stdout.trim()) return undefined;
  return /^(running|up)/i.test(stdout) ? Number(stdout.trim().split(" ").at(-1)) : 0;
}

export const removeContainer = (machine: Machine): Promise<unknown> =>
  podman(["rm", "--force", "--ignore", "--time=0", containerOf(machine)]);

function remarkOnLimits({ details: { made } }: Machine, spec: Spec, controllers: string[], watcher: Watcher): void {
  const limits = limitsOf(spec, controllers);
  if ((!limits.cpu && made?.cpu !== spec.cpu) || (!limits.ram && made?.ram !== spec.ram)) {
    watcher.remark(t`${spec.name}: cpu and ram are not both limited, since this host gives your user no such cgroups`);
  }
  if (made && made.disk !== spec.disk) watcher.remark(t`${spec.name}: a container's disk has no size to change`);
}

/** Makes the container from the base image, in place of any that there is. */
export async function makeContainer(machine: Machine, spec: Spec, { controllers, network }: Host): Promise<void> {
  const { name, cpu, ram, disk } = spec;
  const isNarrowed = spec.net !== "open";
  const limits = limitsOf({ cpu: Math.min(cpu, availableParallelism()), ram }, controllers);
  await removeContainer(machine);
  mkdirSync(machinePath(name, "gate"), { recursive: true });
  await podman(
    createArguments({
      container: containerOf(machine),
      hostname: name.replace(/[._]/g, "-"),
      image: baseImage(machine),
      gate: machinePath(name, "gate"),
      network: isNarrowed ? "none" : network,
      limits,
    }),
  );
  machine.details.made = { cpu, ram, disk, isNarrowed, controllers };
  machine.details.isFresh = true;
  machine.resources = limitsOf(spec, controllers);
  writeRecord(machine);
  await pruneImagesOf(machine);
}

/** Gives the container the limits and network of `spec`. They are fixed when it is made, so its files move to a new one. */
export async function fitContainer(
  machine: Machine,
  spec: Spec,
  init: number | undefined,
  watcher: Watcher,
): Promise<void> {
  const { name, details } = machine;
  const { made } = details;
  if (!made) {
    const host = await usableHost();
    if (!machine.isFinished) remarkOnLimits(machine, spec, host.controllers, watcher);
    return makeContainer(machine, spec, host);
  }
  if (init === undefined) {
    throw new Failure(
      name,
      t`its container was removed from podman`,
      t`restore a save of it, or destroy it and create it again`,
    );
  }
  remarkOnLimits(machine, spec, made.controllers, watcher);
  const isNarrowed = spec.net !== "open";
  const [was, wanted] = [made, spec].map((size) => JSON.stringify(limitsOf(size, made.controllers)));
  if (was === wanted && made.isNarrowed === isNarrowed) {
    details.made = { ...made, cpu: spec.cpu, ram: spec.ram, disk: spec.disk };
    return;
  }
  if (init && isNarrowed && !made.isNarrowed) {
    throw new Failure(
      name,
      t`it runs with an open network`,
      t`narrow it with \`vmctl restart ${name}\`, which ends its programs`,
    );
  }
  if (init) return watcher.remark(t`${name}: changes of cpu, ram and net wait for \`vmctl restart ${name}\``);
  watcher.step(t`moving ${name} to a container with the new settings`);
  const host = await usableHost();
  await commit(machine, baseImage(machine));
  details.made = undefined;
  writeRecord(machine);
  await makeContainer(machine, spec, host);
}
