import { rmSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import { GUEST_HOME } from "../guest-command.ts";
import { keep } from "../keeper/client.ts";
import { hasEnded } from "../keeper/holder.ts";
import { finishedRecord } from "../records.ts";
import { qemuImg } from "./disk.ts";
import { onceUp, proxySettings, runAsRoot } from "./guest.ts";
import { storeCaptured } from "./images.ts";
import { SILENT } from "./life.ts";
import { type Details, diskOf, isRunning, lockOf } from "./machine.ts";
import { boot, halt } from "./process.ts";

// cloud-init keeps copies of the host key, and may still be writing them. A removed file's blocks would stay in the image.
const SCRUB = `set -e
until [ -s /run/cloud-init/result.json ]; do sleep 0.5; done
${proxySettings(false)}
private="$(ls -d /etc/ssh/ssh_host_* ${GUEST_HOME}/.ssh/authorized_keys /root/.ssh/authorized_keys /var/log/cloud-init* 2>/dev/null || true)"
find $private /var/lib/cloud/instances /var/lib/cloud/data -type f -exec shred -zun0 {} +
rm -rf /var/lib/cloud/instance /var/lib/cloud/instances/* /var/lib/vmctl/local /var/lib/systemd/random-seed /var/lib/dbus/machine-id
: >/etc/machine-id
sync
fstrim -a || true
sync
`;

/** Only the guest can safely read its own file system, so a copy of the disk is booted to remove the keys. */
export async function capture(name: string, label: string): Promise<string> {
  const machine = finishedRecord<Details>("qemu", name);
  if (isRunning(machine)) throw new Failure(name, t`the machine is running`, t`stop it with \`vmctl stop ${name}\``);
  await halt(name);
  async function make(image: string): Promise<void> {
    const copy = `${image}.overlay`;
    try {
      // A freed block is dropped only with its whole cluster.
      await qemuImg("create", "-f", "qcow2", "-o", "cluster_size=4k", "-b", diskOf(name), "-F", "qcow2", copy);
      await boot(machine, { cpu: machine.resources.cpu ?? 1, ram: machine.resources.ram ?? 2 ** 30 }, SILENT, copy);
      await keep(name, { net: [] });
      await onceUp(machine, "");
      await runAsRoot(machine, SCRUB);
      await runAsRoot(machine, "poweroff", { mayFail: true, timeout: 30_000 });
      await hasEnded(lockOf(name), 120_000);
      await halt(name);
      await qemuImg("convert", "-f", "qcow2", "-O", "qcow2", copy, image);
    } finally {
      await halt(name);
      rmSync(copy, { force: true });
    }
  }
  return storeCaptured(label, make, SILENT);
}
