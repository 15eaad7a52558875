import { Failure, shellWord, t } from "@paddock/cli";
import { SSHD_SETTINGS } from "../cloud-init.ts";
import { GUEST_HOME, GUEST_USER } from "../guest-command.ts";
import { proxyScript } from "../keeper/guest-proxy.ts";
import { keyAt, pinHostKey } from "../keys.ts";
import { runAsRoot } from "./client.ts";
import type { Machine } from "./machine.ts";

const MARK = "/var/lib/vmctl/id";

/** A script for the guest's root. */
export const markScript = (id: string): string => `mkdir -p /var/lib/vmctl && echo ${id} > ${MARK}`;

/** Whether a running VM is the one of the record. It fails where the guest does not answer. */
export async function hasMark({ name, details }: Machine): Promise<boolean> {
  const { stdout } = await runAsRoot(name, `cat ${MARK} 2>/dev/null || :`, { timeout: 120_000 });
  return stdout.trim() === details.id;
}

const letIn = (publicKey: string): string => `set -e
keys=${GUEST_HOME}/.ssh/authorized_keys key=${shellWord(publicKey)}
grep -qsxF "$key" $keys ||
  runuser -u ${GUEST_USER} -- sh -c 'umask 077; mkdir -p "$(dirname $0)"; printf "\\n%s\\n" "$1" >> $0' $keys "$key"
if [ ! -e ${SSHD_SETTINGS.path} ]; then
  printf %s ${shellWord(SSHD_SETTINGS.content)} > ${SSHD_SETTINGS.path}
  systemctl try-reload-or-restart ssh 2>/dev/null || :
fi
cat /etc/ssh/ssh_host_ed25519_key.pub`;

/** Lets vmctl's key in, and pins the host key, both over Multipass's own connection to the guest. */
export async function enrol({ name, details }: Machine, proxy: string | undefined): Promise<void> {
  const { publicKey } = await keyAt(details.key);
  const { stdout } = await runAsRoot(name, `${proxyScript(proxy)}\n${letIn(publicKey)}`);
  const [hostKey] = /^ssh-ed25519 [\w+/=]+/m.exec(stdout) ?? [];
  if (!hostKey) throw new Failure(name, t`the guest's sshd has no ed25519 key`);
  pinHostKey(name, hostKey);
}
