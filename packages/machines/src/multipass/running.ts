import { Failure, t } from "@paddock/cli";
import { proxyVariables } from "@paddock/proxy";
import type { Spec, Watcher } from "../driver.ts";
import { keep, stopKeeper } from "../keeper/client.ts";
import { needsProxy } from "../keeper/guest-proxy.ts";
import { writeRecord } from "../records.ts";
import { isSourceThere } from "../share-list.ts";
import { closeConnection } from "../ssh.ts";
import { type Instance, instanceNamed, isUp, multipass, PATIENTLY, SETTINGS } from "./client.ts";
import { enrol, hasMark } from "./enrol.ts";
import { type Machine, noteAddress, notOurs, PROXY_PORT } from "./machine.ts";

/** Root in the guest could lift any rule that is set there, and rules on the host need root. */
export function refuseNarrowing({ name, net }: Spec): void {
  if (net === "open") return;
  throw new Failure(
    name,
    t`Multipass cannot narrow a VM's network`,
    t`use the qemu or podman driver, or set net to open`,
  );
}

/** Ends all that vmctl keeps running on the host for the VM. */
export async function letGo(name: string): Promise<void> {
  await stopKeeper(name);
  await closeConnection(name);
  noteAddress(name, undefined);
}

export async function existingInstance(name: string): Promise<Instance> {
  const instance = await instanceNamed(name);
  if (!instance) throw new Failure(name, t`Multipass no longer has this VM`, t`make it with \`vmctl create ${name}\``);
  if (instance.state !== "Deleted") return instance;
  throw new Failure(
    name,
    t`it was deleted in Multipass`,
    t`run \`multipass recover ${name}\`, or \`multipass delete --purge ${name}\``,
  );
}

/** Starts the VM if need be, since only the guest can show that it is vmctl's. Another is left as it was found. */
export async function startIfOurs(machine: Machine, instance: Instance): Promise<void> {
  const { name, details } = machine;
  if (!isUp(instance)) await multipass(["start", PATIENTLY, name]);
  if (await hasMark(machine)) return;
  await letGo(name);
  writeRecord({ ...machine, details: { ...details, isReplaced: true } });
  if (!isUp(instance)) await multipass([instance.state === "Suspended" ? "suspend" : "stop", name]);
  throw notOurs(name);
}

async function resize(machine: Machine, spec: Spec, instance: Instance, watcher: Watcher): Promise<void> {
  const { name, resources } = machine;
  const changes = (["cpu", "ram", "disk"] as const).filter((resource) => {
    const [has = 0, wanted] = [resources[resource], spec[resource]];
    // Multipass tells a size to a tenth of its unit.
    if (Math.abs(has - wanted) <= (resource === "cpu" ? 0 : 0.05 * 2 ** (wanted < 2 ** 30 ? 20 : 30))) return false;
    if (resource !== "disk" || wanted > has) return true;
    watcher.remark(t`${name}: Multipass cannot shrink a disk`);
    return false;
  });
  if (changes.length === 0) return;
  if (instance.state !== "Stopped")
    return watcher.remark(t`${name}: changes of size wait for \`vmctl restart ${name}\``);
  if (machine.isFinished) {
    await startIfOurs(machine, instance);
    await multipass(["stop", name]);
  }
  for (const resource of changes) {
    await multipass(["set", `local.${name}.${SETTINGS[resource]}=${spec[resource]}`]);
    resources[resource] = spec[resource];
    writeRecord(machine);
  }
}

export async function start(machine: Machine, spec: Spec, watcher: Watcher): Promise<void> {
  const { name, details } = machine;
  refuseNarrowing(spec);
  const instance = await existingInstance(name);
  await resize(machine, spec, instance, watcher);
  if (!isUp(instance)) {
    watcher.step(t`starting ${name}`);
    await letGo(name);
  }
  await startIfOurs(machine, instance);
  const proxy = needsProxy(spec.net) ? `http://127.0.0.1:${PROXY_PORT}` : undefined;
  await enrol(machine, proxy);
  if (!noteAddress(name, await instanceNamed(name))) {
    throw new Failure(name, t`Multipass knows no address for it`, t`run \`vmctl restart ${name}\``);
  }
  details.variables = proxy ? proxyVariables(proxy, []) : {};
  writeRecord({ ...machine, isFinished: true });
  for (const { source } of machine.shares.filter((share) => !isSourceThere(share))) {
    watcher.remark(t`${source} is not mounted, since it is no longer a folder`);
  }
  await keep(name, { net: spec.net, shares: machine.shares.filter(isSourceThere) });
}

export async function stop(machine: Machine): Promise<void> {
  const { name } = machine;
  const instance = await instanceNamed(name);
  // A guest that hangs must still be stoppable.
  if (instance && isUp(instance) && !(await hasMark(machine).catch(() => true))) await startIfOurs(machine, instance);
  if (instance?.state === "Suspended") await startIfOurs(machine, instance);
  if (instance && !["Stopped", "Deleted"].includes(instance.state)) await multipass(["stop", name]);
  await letGo(name);
}
