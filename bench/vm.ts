// Runs the tests' guest on the qemu driver. Without KVM, or with VMCTL_EMULATE=1, it is emulated, and this takes long.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { guestImage } from "../test/fixtures/guest-image.ts";
import { against, race } from "./race.ts";
import { scratch as cwd, sh } from "./shell.ts";

const NAMES = Array.from({ length: 10 }, (_, at) => `vm${at}`);
const state = join(cwd, "home/.local/state/vmctl");

function configure(file: string, names: string[]): string {
  const vm = {
    driver: "qemu",
    cpu: 1,
    ram: "512M",
    disk: "4G",
    image: guestImage(),
    net: "none",
    install: ["apt:tmux"],
  };
  mkdirSync(join(cwd, "shared"), { recursive: true });
  const mounts = [{ source: join(cwd, "shared"), target: "/home/ubuntu/shared", vm: "vm0" }];
  writeFileSync(join(cwd, file), JSON.stringify({ vms: Object.fromEntries(names.map((name) => [name, vm])), mounts }));
  return `env VMCTL_EMULATE=${process.env.VMCTL_EMULATE ?? 0} vmctl --config ${file} -y`;
}

const [one, ten] = [configure("one.yaml", ["vm0"]), configure("ten.yaml", NAMES)];

/** With the quick key exchange that vmctl uses too. */
function freshSsh(): string {
  const { key, run } = JSON.parse(readFileSync(join(state, "machines/vm0/machine.json"), "utf8")).details;
  const known = `-o UserKnownHostsFile=${state}/machines/vm0/known_hosts -o HostKeyAlias=vmctl`;
  return `ssh -F /dev/null -i ${key} -p ${run.port} ${known} -o KexAlgorithms=curve25519-sha256 ubuntu@127.0.0.1 true`;
}

/** Nine more boots would take minutes, so the others wake from copies of the first one's save. */
function copyMachine(): void {
  sh(cwd, `${one} stop`);
  for (const name of NAMES.slice(1)) {
    const copy = `mkdir $1; cp vm0/{disk.qcow2,seed.iso,known_hosts} $1; sed "s/vm0/$1/" vm0/machine.json > $1/machine.json`;
    sh(join(state, "machines"), copy, name);
  }
  sh(cwd, `printf '%s\\n' "$@" | xargs -I NAME -P2 ${ten} restore NAME warm`, ...NAMES);
}

try {
  sh(cwd, `${one} create; ${one} mount --all; ${one} exec -- true`);
  race({
    job: "`vmctl exec true`",
    cwd,
    runs: 11,
    ours: { name: "vmctl", script: `${one} exec -- true` },
    peers: [{ name: "a fresh ssh", script: freshSsh(), target: 2 }],
  });

  race({
    job: "`vmctl up` with nothing to do",
    cwd,
    runs: 11,
    ours: { name: "up", script: `${one} up` },
    peers: [{ name: "vmctl exec true", script: `${one} exec -- true`, target: 0.33 }],
  });

  const guest = (script: string): string => `${one} exec -- sh -ec '${script}'`;
  const bySsh = (job: string, before: string, script: string, peer: string): void =>
    race({ job, cwd, runs: 3, ours: { name: "mount", before, script }, peers: [{ name: "ssh", script: peer }] });
  const WRITE = "head -c 8M /dev/zero";
  bySsh(
    "reading 8 MB in a mount",
    `${WRITE} > shared/big`,
    guest("cat shared/big >/dev/null"),
    `${guest("cat >/dev/null")} < shared/big`,
  );
  bySsh("writing 8 MB in a mount", "rm shared/big", guest(`${WRITE} > shared/big`), `${guest(WRITE)} > big`);
  bySsh(
    "reading 200 small files in a mount",
    "rm -rf shared/*; mkdir shared/many; seq 20000 | split -l 100 - shared/many/",
    guest("cp -r shared/many $(mktemp -d)"),
    `tar -C shared -c many | ${guest("tar -C $(mktemp -d) -x")}`,
  );

  sh(cwd, `${one} save vm0 warm`);
  const [before, use] = [`${one} stop`, `${one} exec -- ls shared`];
  race({
    job: "starting a saved VM, and a first command",
    cwd,
    runs: 3,
    ours: { name: "restore", before, script: `${one} restore vm0 warm; ${use}` },
    peers: [{ name: "a cold boot", before, script: `${one} start; ${use}`, once: true, target: 10 }],
  });

  copyMachine();
  const peer = { name: "one VM", script: `${one} status`, target: 0.5 };
  against("`vmctl status`, ten running VMs", cwd, `${ten} status`, peer, 11);
} finally {
  sh(cwd, `${ten} destroy --all`);
}
