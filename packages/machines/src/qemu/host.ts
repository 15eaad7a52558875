import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { t } from "@paddock/cli";
import { DENIED, findProgram, isMac, MISSING, unless } from "@paddock/sys";
import type { Finding } from "../driver.ts";
import { runProgram } from "../programs.ts";
import { programFor } from "./arguments.ts";
import type { Hardware } from "./machine.ts";

export const ARCH = process.arch === "arm64" ? "arm64" : "x64";
const OLDEST_QEMU = 6;

const FIRMWARE = [
  "/usr/share/qemu-efi-aarch64/QEMU_EFI.fd",
  "/usr/share/edk2/aarch64/QEMU_EFI.fd",
  "/usr/share/AAVMF/AAVMF_CODE.fd",
];

/** UEFI for arm64: QEMU's own copy, or the distribution's. */
export function findFirmware(): string | undefined {
  const qemu = findProgram(programFor("arm64"));
  const own = qemu ? [join(dirname(realpathSync(qemu)), "../share/qemu/edk2-aarch64-code.fd")] : [];
  return [...own, ...FIRMWARE].find((path) => existsSync(path));
}

const wantsEmulation = (): boolean => Boolean(process.env.VMCTL_EMULATE) && process.env.VMCTL_EMULATE !== "0";

/** In the order in which to try them. One that is there may still not work, as inside another virtual machine. */
export function accelerators(): Hardware["accelerator"][] {
  if (wantsEmulation()) return ["tcg"];
  if (isMac) return ["hvf", "tcg"];
  const mayUseKvm = unless(
    [...MISSING, ...DENIED],
    () => accessSync("/dev/kvm", constants.R_OK | constants.W_OK) ?? true,
  );
  return mayUseKvm ? ["kvm", "tcg"] : ["tcg"];
}

/** Why a machine is emulated, and what to do about it. */
export const emulationRemark = (): string =>
  wantsEmulation()
    ? t`the machine is emulated, and so about ten times slower, because VMCTL_EMULATE is set`
    : existsSync("/dev/kvm") && accelerators().length === 1
      ? t`the machine is emulated, and so about ten times slower, because you may not use /dev/kvm; join the kvm group and log in again`
      : t`the machine is emulated, and so about ten times slower, because this host has no hardware virtualisation that works`;

const [apt, other] = ARCH === "arm64" ? ["arm", "aarch64"] : ["x86", "x86"];
const PROGRAMS: Record<string, NonNullable<Finding["packages"]>> = {
  [programFor(ARCH)]: {
    apt: [`qemu-system-${apt}`],
    pacman: [`qemu-system-${other}`],
    dnf: [`qemu-system-${other}-core`],
    brew: ["qemu"],
  },
  "qemu-img": { apt: ["qemu-utils"], pacman: ["qemu-img"], dnf: ["qemu-img"], brew: ["qemu"] },
  ssh: { apt: ["openssh-client"], pacman: ["openssh"], dnf: ["openssh-clients"], brew: ["openssh"] },
  curl: { apt: ["curl"], pacman: ["curl"], dnf: ["curl"], brew: ["curl"] },
};

export async function checkHost(): Promise<Finding[]> {
  const cure = t`run \`vmctl prepare\``;
  const findings: Finding[] = Object.entries(PROGRAMS)
    .filter(([program]) => !findProgram(program))
    .map(([program, packages]) => ({ problem: t`${program} is not installed`, cure, packages }));
  if (ARCH === "arm64" && !findFirmware()) {
    const packages = { apt: ["qemu-efi-aarch64"], pacman: ["edk2-aarch64"], dnf: ["edk2-aarch64"], brew: ["qemu"] };
    findings.push({ problem: t`QEMU's UEFI firmware is not installed`, cure, packages });
  }
  if (!findProgram(programFor(ARCH))) return findings;
  const { stdout } = await runProgram([programFor(ARCH), "--version"], { mayFail: true });
  if (Number(/version (\d+)/.exec(stdout)?.[1]) >= OLDEST_QEMU) return findings;
  return [...findings, { problem: t`QEMU does not run, or is too old`, cure: t`install QEMU ${OLDEST_QEMU} or later` }];
}
