import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../fixtures/world.ts";

const script = (body: string) => `#!/bin/sh\n${body}\n`;

/** A host with no programs but a package manager, which stands in for the real one by making those that it is asked for. */
function bareHost(world, manager: string, isWorking = true) {
  const bin = join(world.path, "bin");
  const made = "qemu-system-x86_64 qemu-system-aarch64 qemu-img ssh curl";
  const install = `for name in ${made}; do /bin/ln -sf present ${bin}/$name; done`;
  world.write({
    "bin/node": { link: process.execPath },
    "bin/present": script("echo version 9"),
    "bin/sudo": script('exec "$@"'),
    [`bin/${manager}`]: script(`echo "$*" >> ${world.path}/calls; ${isWorking ? install : "exit 7"}`),
  });
  for (const name of ["present", "sudo", manager]) fs.chmodSync(join(bin, name), 0o755);
  return (...args) => world.run("vmctl", ...args, { env: { PATH: bin } });
}

test.for([
  ["apt-get", /^update\ninstall -y qemu-system-\w+ qemu-utils openssh-client curl/],
  ["dnf", /^install -y qemu-system-.* openssh-clients curl/],
  ["pacman", /^-S --needed --noconfirm qemu-system-.* openssh curl/],
  ["brew", /^install qemu openssh curl\n$/],
])("prepare installs what is missing with %s, but only after a yes", async ([manager, expected], { world }) => {
  const vmctl = bareHost(world, manager);
  await expect(vmctl("prepare")).rejects.toThrow(
    new RegExp(`qemu-img is not installed.*${manager} .*agree with -y`, "s"),
  );
  expect(world.has("calls")).toBe(false);
  await vmctl("prepare", "-y");
  await vmctl("prepare");
  expect(world.read("calls")).toMatch(expected);
});

test("an installation that fails is a failure, of prepare and of doctor's repair", async ({ world }) => {
  const vmctl = bareHost(world, "dnf", false);
  await expect(vmctl("prepare", "-y")).rejects.toThrow("it ended with status 7");
  await expect(vmctl("doctor", "-y")).rejects.toThrow("not repaired: qemu-img is not installed");
});

test("doctor installs what is missing too, and reports a config that does not load", async ({ world }) => {
  const vmctl = bareHost(world, "dnf");
  await vmctl("doctor", "-y");
  expect((await vmctl("doctor")).stdout).toBe("Nothing is wrong.");
  world.write({ "bad.yaml": "vm:\n" });
  const { stdout } = await vmctl("doctor", "--json", "--config", "bad.yaml").catch((error) => error);
  expect(JSON.parse(stdout)).toEqual([
    { problem: "bad.yaml:1: vm: is not a known key", cure: "did you mean vms?", isRepairable: false },
  ]);
});
