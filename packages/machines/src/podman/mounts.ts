// podman cannot add a volume to a container that exists. So every share is mounted in podman's own mount namespace,
// below the gate, whose mounts propagate into the container, and the guest's root then binds it to its target.
// The kernel locks the read-only flag of a mount that has come from an outer user namespace.
import { Failure, t } from "@paddock/cli";
import { pathKey } from "@paddock/sys";
import type { Share } from "../driver.ts";
import { USUAL_IDS } from "../guest-user.ts";
import { failureOf } from "../programs.ts";
import { machinePath } from "../records.ts";
import { GATE } from "./arguments.ts";
import { runScript } from "./guest.ts";
import { type Machine, podman } from "./machine.ts";

const { uid, gid } = USUAL_IDS;
const LOCAL = "/var/lib/vmctl/local";

// It enters a folder before it looks where that is, so a link that the guest swaps in meanwhile changes nothing.
const ENTER = `enter() { cd -P -- "$1" && [ "$PWD" = "$1" ] || { echo "$1: not a folder, or reached through a link" >&2; exit 1; }; }`;

// The next five get the machine's folder as $0.
const CLEAR = `for place in gate/shares stage; do while umount -l "$0/$place" 2>/dev/null; do :; done; done`;
const CLOSE = `${CLEAR}; while umount -l "$0/gate" 2>/dev/null; do :; done`;

// A volume's read-only flag is not locked, so the gate is a file system that is read-only in itself.
const OPEN = `${CLOSE}; mkdir -p "$0/stage"
mount -t tmpfs -o mode=755 vmctl "$0/gate"; mkdir "$0/gate/handed" "$0/gate/shares"; mount -o remount,ro "$0/gate"
mount --make-private "$0/gate"; mount --make-shared "$0/gate"`;

const HAND_OVER = `mountpoint -q "$0/gate/handed" && exit; ${CLEAR}
mount --bind "$0/handed" "$0/stage"; mount --make-private "$0/stage"; mount -o remount,bind,ro "$0/stage"
mount --bind "$0/stage" "$0/gate/handed"; umount -l "$0/stage"`;

// Then come each share's source, and ro or rw.
const STAGE = `${ENTER}; ${CLEAR}
mount -t tmpfs -o mode=755 vmctl "$0/stage"; mount --make-private "$0/stage"
for ((at = 0; $#; at++)); do
  mkdir "$0/stage/$at"; enter "$1"
  mount --no-canonicalize --rbind . "$0/stage/$at"; mount --make-rprivate "$0/stage/$at"
  if [ "$2" = ro ]; then
    all=$(findmnt -Rrno TARGET "$0/stage/$at")
    while read -r one; do printf -v one %b "$one"; mount -o remount,bind,ro "$one"; done <<<"$all"
  fi
  shift 2
done
mount -o remount,bind,ro "$0/stage"; mount --rbind "$0/stage" "$0/gate/shares"; umount -l "$0/stage"`;

// Arguments: pairs of a folder of the guest and its target. What is made in a share must be the user's.
const BIND = `set -e; ${ENTER}
while (($#)); do
  [[ $1 != ${LOCAL}/* ]] || [ -d "$1" ] || install -d -o ${uid} -g ${gid} "$1"
  [ -d "$1" ] || { echo "the container was not started by vmctl" >&2; exit 1; }
  if ! { [ "$1" -ef "$2" ] && [ ! -L "$2" ] && mountpoint -q "$2"; }; then
    setpriv --reuid ${uid} --regid ${gid} --clear-groups mkdir -p -- "$2" 2>/dev/null || mkdir -p -- "$2"
    enter "$2"
    if mountpoint -q "$2"; then cd /; umount -l "$2"; enter "$2"; fi
    mount --no-canonicalize --rbind "$1" .; mount --make-rprivate "$2"
  fi
  shift 2
done`;

// The mounts that the host has below a share are locked to it, and go only all at once.
const UNBIND = `mountpoint -q "$1" || exit 0
said=$(LC_ALL=C umount -R "$1" 2>&1) || { [[ $said != *busy* ]] || exit 3; umount -l "$1"; }`;

const outside = ({ name }: Machine, script: string, args: string[] = []) =>
  podman(["unshare", "bash", "-ec", script, machinePath(name), ...args]);

/** Before each start of the container. */
export const openGate = (machine: Machine): Promise<unknown> => outside(machine, OPEN);

/** After it. */
export const handOverFiles = (machine: Machine): Promise<unknown> => outside(machine, HAND_OVER);

export const closeGate = (machine: Machine): Promise<unknown> => outside(machine, CLOSE);

/** Mounts those of `shares` that the running guest lacks, or has from a folder that was since replaced. */
export async function mountShares(machine: Machine, shares: readonly Share[]): Promise<void> {
  if (shares.length === 0) return;
  const sources = shares.flatMap(({ source, isReadOnly }) => [source, isReadOnly ? "ro" : "rw"]);
  const pairs = shares.flatMap(({ source, target, guestLocal }, at) => [
    ...[`${GATE}/shares/${at}`, target],
    ...guestLocal.flatMap((path) => [`${LOCAL}/${pathKey(`${source}/${path}`)}`, `${target}/${path}`]),
  ]);
  try {
    await outside(machine, STAGE, sources);
    await runScript(machine, BIND, pairs);
  } finally {
    await outside(machine, CLEAR);
  }
}

/** Takes along what is mounted below the target. */
export async function unmountShare(machine: Machine, target: string): Promise<void> {
  const result = await runScript(machine, UNBIND, [target], { mayFail: true });
  if (result.status === 3) {
    throw new Failure(target, t`a program in the guest is using this folder`, t`end that program, or stop the machine`);
  }
  if (result.status !== 0) throw failureOf(target, result);
}
