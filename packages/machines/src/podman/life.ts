import { Failure, t } from "@paddock/cli";
import type { DriverOptions, Spec, Watcher } from "../driver.ts";
import { USUAL_IDS, userScript } from "../guest-user.ts";
import { hostKey, ownKey } from "../keys.ts";
import { machinePath, newId, recordOf, removeRecord, writeRecord, writeRecordIfRoom } from "../records.ts";
import { isSourceThere } from "../share-list.ts";
import { writePrivately } from "../stored.ts";
import { fitContainer, initOf, removeContainer } from "./container.ts";
import { runScript } from "./guest.ts";
import { usableHost } from "./host.ts";
import { baseImage, obtainImage, removeImagesOf, savedImage } from "./images.ts";
import { containerOf, type Details, forgetProcess, type Machine, noteProcess, podman } from "./machine.ts";
import { closeGate, handOverFiles, mountShares, openGate } from "./mounts.ts";
import { connectNetwork, disconnectNetwork } from "./network.ts";

const SET_UP = `${userScript(USUAL_IDS)}
for need in sshd:openssh-server mount:mount curl:curl git:git ps:procps update-ca-certificates:ca-certificates; do
  PATH=$PATH:/usr/sbin command -v "\${need%:*}" >/dev/null || set -- "$@" "\${need#*:}"
done
if [ $# != 0 ]; then
  command -v apt-get >/dev/null || { echo "the image has no apt-get, and lacks: $*" >&2; exit 1; }
  apt-get -q update
  DEBIAN_FRONTEND=noninteractive apt-get -qy install --no-install-recommends "$@"
fi
rm -f /etc/ssh/ssh_host_*`;

/** Returns the container's first process. What runs in the container already goes on running. */
async function bringUp(machine: Machine, spec: Spec, watcher: Watcher): Promise<number> {
  const found = await initOf(machine);
  const isRunning = found && machine.details.made;
  await fitContainer(machine, spec, found, watcher);
  if (!isRunning) {
    await disconnectNetwork(machine.name);
    await openGate(machine);
    await podman(["start", containerOf(machine)]);
  }
  const [init] = await Promise.all([isRunning ? found : initOf(machine), handOverFiles(machine)]);
  if (!init) throw new Failure(machine.name, t`the container ended at once`, t`use an image that has bash`);
  await connectNetwork(machine, spec, init);
  return init;
}

export async function start(machine: Machine, spec: Spec, watcher: Watcher): Promise<void> {
  const init = await bringUp(machine, spec, watcher);
  // One share that cannot be mounted must not keep the user out of the machine.
  for (const { source } of machine.shares.filter((share) => !isSourceThere(share))) {
    watcher.remark(t`${source} is not mounted, since it is no longer a folder`);
  }
  const shares = machine.shares.filter(isSourceThere);
  await mountShares(machine, shares).catch(async () => {
    for (const share of shares) {
      await mountShares(machine, [share]).catch(({ message }) =>
        watcher.remark(t`${share.source} is not mounted: ${message}`),
      );
    }
  });
  noteProcess(machine.name, "init", init);
}

export async function stop(machine: Machine): Promise<void> {
  await podman(["stop", "--ignore", "--time=10", containerOf(machine)]);
  forgetProcess(machine.name, "init");
  await disconnectNetwork(machine.name);
  await closeGate(machine);
}

export async function destroy(machine: Machine): Promise<void> {
  writeRecordIfRoom({ ...machine, isFinished: false });
  await stop(machine);
  await removeContainer(machine);
  await removeImagesOf(machine);
  removeRecord(machine.name);
}

export async function create(spec: Spec, options: DriverOptions, watcher: Watcher): Promise<void> {
  const { name } = spec;
  const earlier = recordOf<Details>("podman", name);
  if (earlier?.isFinished) return start(earlier, spec, watcher);
  await usableHost();
  if (earlier) await destroy(earlier);
  const image = await obtainImage(spec.image, watcher);
  const key = await ownKey(options);
  const details = { id: newId(), key: key.path, image, variables: {} };
  const machine: Machine = { name, driver: "podman", isFinished: false, resources: {}, shares: [], saves: [], details };
  writeRecord(machine);
  watcher.step(t`making the container ${name}`);
  if (Object.keys(spec.cloudInit).length > 0) watcher.remark(t`${name}: a container does not run cloud-init`);
  writePrivately(machinePath(name, "handed/host_key"), (await hostKey(name)).privateKey);
  writePrivately(machinePath(name, "handed/authorized_keys"), `${key.publicKey}\n`);
  await podman(["tag", image, baseImage(machine)]);
  const init = await bringUp(machine, spec, watcher);
  await runScript(machine, SET_UP);
  noteProcess(name, "init", init);
  writeRecord({ ...machine, isFinished: true });
}

export async function restore(machine: Machine, spec: Spec, label: string, watcher: Watcher): Promise<void> {
  if (!machine.saves.includes(label)) throw new Failure(label, t`${machine.name} has no save of this name`);
  // This fails, before anything is lost, where the image was removed.
  await podman(["tag", savedImage(machine, label), baseImage(machine)]);
  watcher.step(t`restoring ${machine.name}, which ends the programs in it`);
  await stop(machine);
  machine.details.made = undefined;
  writeRecord(machine);
  await start(machine, spec, watcher);
}
