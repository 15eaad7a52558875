import { userInfo } from "node:os";
import { Failure, t } from "@paddock/cli";
import { findProgram } from "@paddock/sys";
import type { Finding } from "../driver.ts";
import { failureOf } from "../programs.ts";
import { podman } from "./machine.ts";

interface Info {
  host: { cgroupControllers?: string[] | null; serviceIsRemote?: boolean; idMappings?: { uidmap?: unknown[] | null } };
  version: { Version: string };
}

export interface Host {
  findings: Finding[];
  /** The cgroup controllers that the user may set limits with. */
  controllers: string[];
  network: "slirp4netns" | "pasta";
}

const missing = (program: string, apt: string, pacman: string, dnf: string): Finding[] =>
  findProgram(program)
    ? []
    : [
        {
          problem: t`${program} is not installed`,
          cure: t`run \`vmctl prepare\``,
          packages: { apt: [apt], pacman: [pacman], dnf: [dnf] },
        },
      ];

function findingsWithoutPodman(): Finding[] {
  const otherDriver = t`use the qemu or multipass driver`;
  if (process.platform !== "linux") return [{ problem: t`the podman driver needs Linux`, cure: otherDriver }];
  const asRoot = { problem: t`the podman driver does not run as root`, cure: t`run vmctl as an ordinary user` };
  return [
    ...(process.getuid?.() === 0 ? [asRoot] : []),
    ...missing("podman", "podman", "podman", "podman"),
    ...missing("newuidmap", "uidmap", "shadow", "shadow-utils"),
    ...missing("ssh", "openssh-client", "openssh", "openssh-clients"),
    ...(findProgram("pasta") ? [] : missing("slirp4netns", "slirp4netns", "slirp4netns", "slirp4netns")),
  ];
}

async function lookAtHost(): Promise<Host> {
  const host: Host = { findings: findingsWithoutPodman(), controllers: [], network: "slirp4netns" };
  if (host.findings.length > 0) return host;
  const result = await podman(["info", "--format", "json"], { mayFail: true });
  if (result.status !== 0) {
    return {
      ...host,
      findings: [{ problem: failureOf("podman", result).message, cure: t`get \`podman info\` to work` }],
    };
  }
  const info: Info = JSON.parse(result.stdout);
  const { Version } = info.version;
  const [major = 0, minor = 0] = Version.split(".").map(Number);
  if (major < 4 || (major === 4 && minor < 3)) {
    host.findings.push({ problem: t`podman ${Version} is too old`, cure: t`install podman 4.3 or later` });
  }
  if (info.host.serviceIsRemote) {
    host.findings.push({ problem: t`podman is set to use another host`, cure: t`unset CONTAINER_HOST` });
  } else if ((info.host.idMappings?.uidmap?.length ?? 0) < 2) {
    const command = `sudo usermod --add-subuids 1000000-1065535 --add-subgids 1000000-1065535 ${userInfo().username}`;
    host.findings.push({
      problem: t`you have no subordinate ids, which rootless containers need`,
      cure: t`run \`${command}\` with a range that /etc/subuid does not list, then \`podman system migrate\``,
    });
  }
  const usesPasta = findProgram("pasta") && (major >= 5 || !findProgram("slirp4netns"));
  return { ...host, controllers: info.host.cgroupControllers ?? [], network: usesPasta ? "pasta" : "slirp4netns" };
}

let soundHost: Host | undefined;

/** `podman info` takes as long as a start, so a host that is in order is looked at once. */
export async function inspectHost(): Promise<Host> {
  const host = soundHost ?? (await lookAtHost());
  if (host.findings.length === 0) soundHost = host;
  return host;
}

export async function usableHost(): Promise<Host> {
  const host = await inspectHost();
  const [finding] = host.findings;
  if (finding) throw new Failure("", finding.problem, finding.cure);
  return host;
}
