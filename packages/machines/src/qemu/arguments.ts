import { shellLine } from "@paddock/cli";
import type { Hardware } from "./machine.ts";
import { PROXY } from "./packets.ts";

export const SOCKETS = ["qmp", "watch", "sent", "outward", "inward", "helper"] as const;
export const HELPER_PORT = "vmctl.helper";

export interface Plan {
  name: string;
  arch: "x64" | "arm64";
  hardware: Hardware;
  /** Paths. `firmware` is UEFI, which only arm64 needs. */
  disk: string;
  seed: string;
  firmware: string | undefined;
  node: string;
  sockets: Record<(typeof SOCKETS)[number] | "proxy", string>;
  /** The save to go on from. */
  tag: string | undefined;
}

export const programFor = (arch: Plan["arch"]): string =>
  arch === "arm64" ? "qemu-system-aarch64" : "qemu-system-x86_64";
export const boardFor = (arch: Plan["arch"]): string => (arch === "arm64" ? "virt" : "q35");

const escaped = (value: string): string => value.replaceAll(",", ",,");

// QEMU can forward a guest's connections to a program, but not to a UNIX socket. A port would be open to other users.
const RELAY = [
  'const net = require("net"), allowHalfOpen = true',
  "const guest = new net.Socket({ fd: 0, allowHalfOpen }), proxy = net.connect({ path: process.argv[1], allowHalfOpen })",
  'for (const end of [guest, proxy]) end.on("error", () => process.exit())',
  "guest.pipe(proxy).pipe(guest)",
].join("; ");

function processor({ arch, hardware }: Plan): string[] {
  const isEmulated = hardware.accelerator === "tcg";
  // Five-level paging and the standard pointer authentication are both very slow to emulate.
  const emulated = arch === "arm64" ? "max,pauth-impdef=on" : "max,la57=off";
  const interrupts = arch === "arm64" ? `,gic-version=${hardware.accelerator === "kvm" ? "max" : "3"}` : "";
  return [
    ...[
      "-machine",
      hardware.board + interrupts,
      "-accel",
      hardware.accelerator,
      "-cpu",
      isEmulated ? emulated : "host",
    ],
    ...["-smp", `${hardware.cpu}`, "-m", `${Math.ceil(hardware.ram / 2 ** 20)}M`],
  ];
}

function network({ node, sockets }: Plan): string[] {
  const relay = escaped(shellLine([node, "-e", RELAY, sockets.proxy]));
  return [
    ...[
      "-netdev",
      `user,id=net,ipv6=off,hostfwd=tcp:127.0.0.1:0-:22,guestfwd=tcp:${PROXY.host}:${PROXY.port}-cmd:${relay}`,
    ],
    ...["-device", "virtio-net-pci,netdev=net,romfile="],
    // All that the guest sends goes to the keeper, and no further.
    ...["-object", "filter-redirector,id=sent,netdev=net,queue=rx,outdev=sent"],
  ];
}

/** QEMU's command line. The guest gets no device that leads to a file of the host, but for its own two disks. */
export function qemuArguments(plan: Plan): string[] {
  const { name, arch, disk, seed, firmware, sockets, tag } = plan;
  return [
    ...[programFor(arch), "-name", `vmctl-${name}`, "-nodefaults", "-no-user-config", "-display", "none"],
    ...processor(plan),
    ...(firmware ? ["-bios", firmware] : []),
    ...["-drive", `if=none,id=disk,format=qcow2,discard=unmap,file=${escaped(disk)}`],
    ...["-device", "virtio-blk-pci,drive=disk,bootindex=0"],
    ...["-drive", `if=none,id=seed,format=raw,readonly=on,file=${escaped(seed)}`],
    ...["-device", "virtio-blk-pci,drive=seed"],
    ...["-device", "virtio-rng-pci", "-device", "virtio-balloon-pci,free-page-reporting=on"],
    ...[
      "-device",
      "virtio-serial-pci,max_ports=2",
      "-device",
      `virtserialport,id=port,chardev=helper,name=${HELPER_PORT}`,
    ],
    // A file would let the guest fill the host's disk.
    ...["-chardev", "ringbuf,id=console,size=65536", "-serial", "chardev:console"],
    ...SOCKETS.flatMap((id) => ["-chardev", `socket,id=${id},server=on,wait=off,path=${escaped(sockets[id])}`]),
    ...["-mon", "chardev=qmp,mode=control", "-mon", "chardev=watch,mode=control"],
    ...network(plan),
    ...(tag ? ["-loadvm", tag] : []),
  ];
}
