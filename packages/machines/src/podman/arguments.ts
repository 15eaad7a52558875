import type { GuestCommand } from "../driver.ts";
import { CARRIER, GUEST_HOME, GUEST_USER } from "../guest-command.ts";
import { USUAL_IDS } from "../guest-user.ts";

/** The container's one volume. What is mounted below it on the host appears in the guest. */
export const GATE = "/run/vmctl";
/** The guest's keys and the host's terminfo. */
const HANDED = `${GATE}/handed`;

const { uid, gid } = USUAL_IDS;

/** A signal that no `kill` or `pkill` of the guest's sends by chance. */
const STOP_SIGNAL = "PWR";
// As the first process it collects orphans. At a stop it gives the others a few seconds to end.
const INIT = `finish() { kill -TERM -1; for _ in {1..500}; do set -- /proc/[0-9]*; [ $# = 1 ] && break; sleep 0.01; done; exit; }
trap finish ${STOP_SIGNAL}; while :; do tail -f /dev/null & wait; done`;

export interface ContainerPlan {
  container: string;
  hostname: string;
  image: string;
  /** The host's side of `GATE`. */
  gate: string;
  network: "none" | "slirp4netns" | "pasta";
  limits: { cpu?: number; ram?: number };
}

const NETWORKS = {
  none: "none",
  slirp4netns: "slirp4netns:allow_host_loopback=false",
  pasta: "pasta:--no-map-gw,-T,none,-U,none",
};

const csvField = (text: string): string => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** Much of this is podman's default, and is spelled out because containers.conf or an image could change it. */
export function createArguments({ container, hostname, image, gate, network, limits }: ContainerPlan): string[] {
  return [
    ...["create", "--pull=never", `--name=${container}`, `--hostname=${hostname}`],
    ...[`--userns=keep-id:uid=${uid},gid=${gid}`, `--user=${uid}:${gid}`],
    ...["--cap-drop=all", "--security-opt=no-new-privileges"],
    // With labels on, SELinux keeps a container out of shares unless the user's files are relabelled.
    "--security-opt=label=disable",
    "--log-driver=none",
    ...["--pid=private", "--ipc=private", "--uts=private", `--network=${NETWORKS[network]}`],
    ...["--env-host=false", "--http-proxy=false", "--env=LANG=C.UTF-8", `--env=TERMINFO_DIRS=${HANDED}/terminfo:`],
    ...["--image-volume=ignore", "--no-healthcheck", "--systemd=false", "--init=false", "--workdir=/"],
    ...["--pids-limit=-1", "--shm-size=1g"],
    ...(limits.cpu ? [`--cpus=${limits.cpu}`] : []),
    ...(limits.ram ? [`--memory=${limits.ram}b`] : []),
    `--mount=type=bind,${csvField(`source=${gate}`)},target=${GATE},ro=true,bind-propagation=rslave`,
    ...[`--stop-signal=SIG${STOP_SIGNAL}`, "--entrypoint=bash", image, "-c", INIT],
  ];
}

export function execArguments(
  container: string,
  words: readonly string[],
  { asRoot, hasTerminal }: Pick<GuestCommand, "asRoot" | "hasTerminal">,
): string[] {
  const [user, home] = asRoot ? ["root", "/root"] : [GUEST_USER, GUEST_HOME];
  const variables = [CARRIER, `HOME=${home}`, `USER=${user}`, `LOGNAME=${user}`, "SHELL=/bin/bash"];
  return [
    ...["podman", "exec", "--interactive", "--detach-keys="],
    // Root's capabilities hold in the container's own user namespace only.
    ...(asRoot ? ["--user=0:0", "--privileged"] : [`--user=${uid}:${gid}`]),
    ...[...variables, ...(hasTerminal ? ["TERM", "COLORTERM"] : [])].map((variable) => `--env=${variable}`),
    // Only a command with a terminal gets a process group of its own from crun.
    ...(hasTerminal ? ["--tty", container] : [container, "setsid", "--wait"]),
    ...words,
  ];
}

/** sshd for one connection on its standard streams. As the guest's user, it needs no capability. */
export function sshdArguments(container: string, variables: Record<string, string>): string[] {
  const all = { LANG: "C.UTF-8", TERMINFO_DIRS: `${HANDED}/terminfo:`, ...variables };
  const settings = [
    `AuthorizedKeysFile=${HANDED}/authorized_keys`,
    ...["AuthenticationMethods=publickey", "StrictModes=no", "UsePAM=no", "PrintLastLog=no", "PrintMotd=no"],
    ...["AcceptEnv=LC_* SHLVL", "PermitUserRC=no", "Subsystem=sftp internal-sftp", "GatewayPorts=clientspecified"],
    `SetEnv=${Object.entries(all)
      .map(([name, value]) => `${name}=${value}`)
      .join(" ")}`,
  ];
  const sshd = ["/usr/sbin/sshd", "-i", "-f", "/dev/null", "-h", `${HANDED}/host_key`];
  return execArguments(container, [...sshd, ...settings.flatMap((setting) => ["-o", setting])], {});
}
