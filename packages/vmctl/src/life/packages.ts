import type { Finding } from "@paddock/machines";

export type PackageManager = keyof NonNullable<Finding["packages"]>;

/** By the program that shows that a host has it. */
export const MANAGERS: Readonly<Record<string, PackageManager>> = {
  "apt-get": "apt",
  dnf: "dnf",
  pacman: "pacman",
  brew: "brew",
};

/** The command lines that install packages without further questions. */
export function installLines(manager: PackageManager, packages: string[], isRoot: boolean): string[][] {
  const lines = {
    apt: [
      ["apt-get", "update"],
      ["apt-get", "install", "-y", ...packages],
    ],
    dnf: [["dnf", "install", "-y", ...packages]],
    pacman: [["pacman", "-S", "--needed", "--noconfirm", ...packages]],
    brew: [["brew", "install", ...packages]],
  }[manager];
  return isRoot || manager === "brew" ? lines : lines.map((line) => ["sudo", ...line]);
}
