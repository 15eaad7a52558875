import { Failure, t } from "@paddock/cli";
import type { Plan } from "./arguments.ts";

export const USUAL_RELEASE = "ubuntu:24.04";

const UBUNTU: Record<string, string> = { jammy: "22.04", noble: "24.04", resolute: "26.04" };
const DEBIAN: Record<string, string> = { bookworm: "12", trixie: "13" };

/** A release's one spelling, such as `debian:12`. Undefined for what is meant as no release, such as a path. */
export function releaseNamed(image: string): string | undefined {
  const words = image.trim().toLowerCase();
  if (words === "ubuntu") return USUAL_RELEASE;
  if (words === "debian") return "debian:13";
  const [, system, name = ""] = /^(?:(ubuntu|debian):\s*)?([\w.]+)$/.exec(words) ?? [];
  const [ubuntu, debian] = [UBUNTU, DEBIAN].map(
    (known) => Object.entries(known).find((pair) => pair.includes(name))?.[1],
  );
  if (system !== "debian" && (ubuntu || /^\d\d\.(04|10)$/.test(name))) return `ubuntu:${ubuntu ?? name}`;
  if (system !== "ubuntu" && debian) return `debian:${debian}`;
  if (!system) return undefined;
  throw new Failure(
    image,
    t`no such release is known`,
    t`write it as ubuntu:24.04 or debian:13, or give the image's URL`,
  );
}

export function urlOfRelease(release: string, arch: Plan["arch"], env: NodeJS.ProcessEnv): string {
  const [system, version] = release.split(":");
  const processor = arch === "x64" ? "amd64" : "arm64";
  const root = (mirror: string | undefined, usual: string): string => (mirror?.trim() || usual).replace(/\/+$/, "");
  if (system === "ubuntu") {
    const mirror = root(env.VMCTL_UBUNTU_MIRROR, "https://cloud-images.ubuntu.com");
    return `${mirror}/releases/${version}/release/ubuntu-${version}-server-cloudimg-${processor}.img`;
  }
  const codename = Object.keys(DEBIAN).find((name) => DEBIAN[name] === version);
  const mirror = root(env.VMCTL_DEBIAN_MIRROR, "https://cloud.debian.org/images/cloud");
  return `${mirror}/${codename}/latest/debian-${version}-genericcloud-${processor}.qcow2`;
}
