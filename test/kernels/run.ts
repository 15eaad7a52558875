// Runs the sandbox's tests on Debian's kernels under QEMU, with Yama on. It needs Debian 12 on x86-64, and
// qemu-system-x86. `make test-kernels ARGS="6.1 -t supervisor"` picks a kernel, and passes the rest to vitest.
import { spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeGuest } from "./guest.ts";

const KERNELS = { "6.1": "linux-image-amd64", "6.12": "linux-image-6.12-amd64" };
const QEMU = "qemu-system-x86_64";
const HEADLESS = ["-nodefaults", "-display", "none", "-no-reboot", "-serial", "stdio", "-m", "4G", "-smp", "2"];

const given = process.argv.slice(2);
const chosen = given.filter((word) => word in KERNELS);
const words = given.filter((word) => !(word in KERNELS));
const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

const vitest = [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--configLoader", "native"];
const suites = words.some((word) => word.includes("/")) ? [] : ["test/sandbox", "packages/landlock-ffi"];
const job = `export HOME=/run PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin NO_COLOR=1 CI=true
echo "Linux $(uname -r), Yama $(cat /proc/sys/kernel/yama/ptrace_scope)"
cd ${quoted(join(__dirname, "../.."))}
${[...vitest, "--testTimeout=600000", "--reporter=verbose", ...suites, ...words].map(quoted).join(" ")} < /dev/null`;

/** /dev/kvm can exist and not work, as in a virtual machine. A kernel with no root panics within seconds if it does. */
function acceleration(kernel: string): string[] {
  const kvm = ["-accel", "kvm", "-cpu", "host"];
  const trial = [...kvm, ...HEADLESS, "-kernel", kernel, "-append", "console=ttyS0 panic=-1"];
  const { stdout } = spawnSync(QEMU, trial, { encoding: "utf8", timeout: 15_000, killSignal: "SIGKILL" });
  return stdout?.includes("Unable to mount root") ? kvm : ["-accel", "tcg", "-cpu", "Nehalem"];
}

async function passesOn(metapackage: string, folder: string): Promise<boolean> {
  const { kernel, initrd, disk } = makeGuest(metapackage, job, folder);
  const args = [
    ...[...acceleration(kernel), ...HEADLESS, "-kernel", kernel, "-initrd", initrd],
    ...["-append", "console=ttyS0 quiet panic=-1 mitigations=off"],
    ...["-drive", `file=${disk},format=raw,if=virtio,cache=unsafe`],
    ...["-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap"],
  ];
  let screen = "";
  for await (const chunk of spawn(QEMU, args, { stdio: ["ignore", "pipe", "inherit"] }).stdout) {
    process.stdout.write(chunk);
    screen += chunk;
  }
  return /guest status 0\b/.test(screen);
}

async function main(): Promise<void> {
  for (const version of chosen.length > 0 ? chosen : Object.keys(KERNELS)) {
    const folder = fs.mkdtempSync(join(tmpdir(), "paddock-guest-"));
    const passed = await passesOn(KERNELS[version], folder).finally(() => fs.rmSync(folder, { recursive: true }));
    console.log(`Linux ${version}: ${passed ? "passed" : "FAILED"}`);
    if (!passed) process.exitCode = 1;
  }
}

main();
