import { Failure, t } from "@paddock/cli";
import { userDataWith } from "../cloud-init.ts";
import type { DriverOptions, Spec, Watcher } from "../driver.ts";
import { ownKey } from "../keys.ts";
import { releaseNamed, urlOfRelease } from "../qemu/releases.ts";
import { newId, recordOf, removeRecord, writeRecord, writeRecordIfRoom } from "../records.ts";
import { instanceNamed, isUp, multipass, ownMountsOf, PATIENTLY, purge, resourcesOf, runAsRoot } from "./client.ts";
import { markScript } from "./enrol.ts";
import { type Details, type Machine, notOurs } from "./machine.ts";
import { existingInstance, letGo, refuseNarrowing, start, startIfOurs } from "./running.ts";

async function checkSpec(spec: Spec): Promise<void> {
  const { name } = spec;
  refuseNarrowing(spec);
  if (!/^[a-z]([a-z\d-]*[a-z\d])?$/i.test(name)) {
    const rule = t`use letters, digits and hyphens; begin with a letter, and do not end with a hyphen`;
    throw new Failure(name, t`Multipass does not take this name`, rule);
  }
  if (name === (await multipass(["get", "client.primary-name"])).stdout.trim()) {
    throw new Failure(name, t`Multipass mounts your whole home folder in the VM of this name`, t`choose another name`);
  }
}

async function newMachine({ name, cpu, ram, disk }: Spec, options: DriverOptions, id: string): Promise<Machine> {
  const details = { id, key: (await ownKey(options)).path, snapshots: {}, variables: {} };
  return {
    name,
    driver: "multipass",
    isFinished: false,
    resources: { cpu, ram, disk },
    shares: [],
    saves: [],
    details,
  };
}

export async function destroy(machine: Machine): Promise<void> {
  const { name, details } = machine;
  if (await instanceNamed(name)) {
    if (details.isReplaced) throw notOurs(name);
    await startIfOurs(machine, await existingInstance(name)).catch(({ message }) => {
      const next = t`if it is, run \`multipass delete --purge ${name}\`, then this command again`;
      throw new Failure(name, t`it is not certain that this is the VM that vmctl made (${message})`, next);
    });
    writeRecordIfRoom({ ...machine, isFinished: false });
    await letGo(name);
    await purge(name);
  }
  await letGo(name);
  removeRecord(name);
}

/** The word for `multipass launch`, if any. Its name for Debian stands for no fixed release. */
function launchWords(image: string | undefined): string[] {
  if (image === undefined) return [];
  if (image.startsWith("/")) return [`file://${image}`];
  const release = releaseNamed(image);
  if (!release) return [image];
  const [system, version = ""] = release.split(":");
  return [system === "ubuntu" ? version : urlOfRelease(release, process.arch === "x64" ? "x64" : "arm64", process.env)];
}

function launch({ name, cpu, ram, disk, image, cloudInit }: Spec, id: string): Promise<unknown> {
  // At every boot, so that a guest that was wiped can still be recognised, and destroyed.
  const input = userDataWith({ bootcmd: [markScript(id)] }, cloudInit);
  const sizes = [`--cpus=${cpu}`, `--memory=${ram}`, `--disk=${disk}`];
  const args = ["launch", `--name=${name}`, ...sizes, "--cloud-init=-", PATIENTLY, "--", ...launchWords(image)];
  return multipass(args, { input }).catch(({ subject, problem }) => {
    const limit = t`as a snap, Multipass reads only files in your home folder that are not hidden`;
    throw new Failure(subject, problem, image?.startsWith("/") ? limit : undefined);
  });
}

export async function create(spec: Spec, options: DriverOptions, watcher: Watcher): Promise<void> {
  const { name } = spec;
  await checkSpec(spec);
  const earlier = recordOf<Details>("multipass", name);
  if (await instanceNamed(name)) {
    if (!earlier || earlier.details.isReplaced) throw notOurs(name);
    if (earlier.isFinished) return start(earlier, spec, watcher);
  }
  if (earlier) await destroy(earlier);
  const machine = await newMachine(spec, options, newId());
  writeRecord(machine);
  watcher.step(t`making ${name} with Multipass`);
  await launch(spec, machine.details.id);
  await start(machine, spec, watcher);
}

export async function adopt(spec: Spec, options: DriverOptions, watcher: Watcher): Promise<void> {
  const { name } = spec;
  await checkSpec(spec);
  const earlier = recordOf<Details>("multipass", name);
  const instance = await existingInstance(name);
  if (earlier?.isFinished && !earlier.details.isReplaced) return start(earlier, spec, watcher);
  const machine = await newMachine(spec, options, earlier?.details.id ?? newId());
  watcher.step(t`adopting ${name}`);
  if (!isUp(instance)) await multipass(["start", PATIENTLY, name]);
  await runAsRoot(name, markScript(machine.details.id));
  // It is never recorded as unfinished, since `create` would then destroy it.
  const adopted = { ...machine, isFinished: true, resources: await resourcesOf(name) };
  writeRecord(adopted);
  await start(adopted, spec, watcher);
  for (const [target, source] of await ownMountsOf(name)) {
    watcher.remark(t`${name}: Multipass mounts ${source} at ${target} by itself, until vmctl mounts or unmounts there`);
  }
}
