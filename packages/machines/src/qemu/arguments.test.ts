import { expect, test } from "vitest";
import { qemuArguments, SOCKETS } from "./arguments.ts";
import { releaseNamed, urlOfRelease } from "./releases.ts";

const plan = (arch, accelerator, board, more = {}) => ({
  name: "box",
  arch,
  hardware: { cpu: 2, ram: 2 ** 31, accelerator, board },
  disk: "/a,b/disk.qcow2",
  seed: "/a,b/seed.iso",
  node: "/my node",
  sockets: Object.fromEntries([...SOCKETS, "proxy"].map((kind) => [kind, `/run/${kind}`])),
  ...more,
});

test("each processor gets its program, its board and its firmware", () => {
  const line = (...args) => qemuArguments(plan(...args)).join(" ");
  expect(line("x64", "kvm", "q35")).toMatch(
    /^qemu-system-x86_64 .* -machine q35 -accel kvm -cpu host -smp 2 -m 2048M -drive/,
  );
  expect(line("arm64", "hvf", "virt", { firmware: "/uefi.fd", tag: "one" })).toMatch(
    /^qemu-system-aarch64 .* -machine virt,gic-version=3 -accel hvf -cpu host .* -bios \/uefi.fd .* -loadvm one$/,
  );
});

test("a comma or a space in a path stays part of it", () => {
  const words = qemuArguments(plan("x64", "tcg", "q35"));
  expect(words).toContainEqual(expect.stringMatching(/,file=\/a,,b\/disk.qcow2$/));
  expect(words).toContainEqual(expect.stringContaining("-cmd:'/my node' -e "));
});

test("a release is known by its number or its name, in any case, and a path is none", () => {
  for (const name of ["ubuntu", "24.04", " Ubuntu:Noble", "noble"]) expect(releaseNamed(name)).toBe("ubuntu:24.04");
  for (const name of ["debian:12", "bookworm"]) expect(releaseNamed(name)).toBe("debian:12");
  for (const path of ["disk.qcow2", "./noble", "https://images.example/noble"])
    expect(releaseNamed(path)).toBeUndefined();
  expect(() => releaseNamed("debian:noble")).toThrow(/no such release/);
});

test("a mirror takes the place of the release's own server", () => {
  expect(urlOfRelease("debian:12", "arm64", { VMCTL_DEBIAN_MIRROR: "https://mirror.example/cloud/" })).toBe(
    "https://mirror.example/cloud/bookworm/latest/debian-12-genericcloud-arm64.qcow2",
  );
});
