import { Failure, t } from "@paddock/cli";
import type { State } from "../driver.ts";
import { type Result, type RunOptions, runProgram } from "../programs.ts";

/** Multipass gives a start five minutes, which a user's cloud-init can well exceed. */
export const PATIENTLY = "--timeout=1800";

export interface Instance {
  /** Running, Stopped, Suspended, Starting, Deleted, Unknown and more. */
  state: string;
  ipv4: string[];
}

export const multipass = (args: string[], options?: RunOptions): Promise<Result> =>
  runProgram(["multipass", ...args], options);

export const isUp = (instance: Instance | undefined): boolean =>
  ["Running", "Delayed Shutdown"].includes(instance?.state ?? "");

export async function instances(): Promise<Map<string, Instance>> {
  const { list } = JSON.parse((await multipass(["list", "--format=json"])).stdout);
  return new Map(list.map((instance: { name: string }) => [instance.name, instance]));
}

export const instanceNamed = async (name: string): Promise<Instance | undefined> => (await instances()).get(name);

/** Without a name, `purge` destroys every instance that the user has deleted and could still recover. */
export const purge = (name: string): Promise<unknown> => multipass(["delete", "--purge", name]);

/** The source of each of Multipass's own mounts, by target. */
export async function ownMountsOf(name: string): Promise<Map<string, string>> {
  const { info } = JSON.parse((await multipass(["info", "--format=json", name])).stdout);
  const mounts: Record<string, { source_path: string }> = info[name]?.mounts ?? {};
  return new Map(Object.entries(mounts).map(([target, { source_path }]) => [target, source_path]));
}

/** Removes the mount that Multipass itself has at `target`, if it has one. */
export async function removeOwnMount(name: string, target: string): Promise<void> {
  if (!(await ownMountsOf(name)).has(target)) return;
  // Multipass splits the word at every colon, and takes three parts to mean all mounts.
  if (target.includes(":")) {
    throw new Failure(target, t`Multipass cannot unmount one path with a colon`, t`run \`multipass umount ${name}\``);
  }
  await multipass(["umount", `${name}:${target}`]);
}

/** Runs a script as the guest's root. It starts a stopped instance. Multipass's quoting has nothing to get wrong. */
export function runAsRoot(name: string, script: string, options?: RunOptions): Promise<Result> {
  const line = `echo ${Buffer.from(script).toString("base64")} | base64 -d | sudo -n sh`;
  return multipass(["exec", "--no-map-working-directory", name, "--", "sh", "-c", line], options);
}

export const SETTINGS = { cpu: "cpus", ram: "memory", disk: "disk" } as const;

/** Multipass rounds sizes, as in `4.0GiB`. */
export async function resourcesOf(name: string): Promise<State["resources"]> {
  const read = Object.entries(SETTINGS).map(async ([resource, setting]) => {
    const { stdout } = await multipass(["get", `local.${name}.${setting}`]);
    const power = ["KiB", "MiB", "GiB"].findIndex((unit) => stdout.includes(unit)) + 1;
    return [resource, Math.round(Number.parseFloat(stdout) * 1024 ** power)];
  });
  return Object.fromEntries(await Promise.all(read));
}
