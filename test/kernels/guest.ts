import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";

const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "paddock-kernels");
const MODULES = [
  "virtio_pci",
  "virtio_blk",
  "9pnet_virtio",
  "9p",
  "crc32c_generic",
  "ext4",
  "overlay",
  "unix_diag",
  "tcp_diag",
  "veth",
];

const output = (program: string, args: string[], cwd?: string) =>
  execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 }).trim();

/** Unpacks a Debian package into the cache, without installing it. */
function unpacked(name: string): string {
  const folder = join(cache, name);
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(cache, { recursive: true });
  const work = fs.mkdtempSync(`${folder}.`);
  output("apt-get", ["download", name], work);
  output("dpkg-deb", ["-x", fs.readdirSync(work)[0], "tree"], work);
  fs.renameSync(join(work, "tree"), folder);
  fs.rmSync(work, { recursive: true });
  return folder;
}

/** The files of the modules, each after those that it needs. One that is built in has no file. */
function inLoadingOrder(files: string[], names: string[], order = new Set<string>()): Set<string> {
  for (const name of names) {
    const file = files.find((path) => basename(path).split(".")[0].replaceAll("-", "_") === name.replaceAll("-", "_"));
    if (!file || order.has(file)) continue;
    const needed = /\0depends=([^\0]+)/.exec(readModule(file).toString("latin1"))?.[1].split(",") ?? [];
    inLoadingOrder(files, needed, order).add(file);
  }
  return order;
}

const readModule = (file: string): Buffer =>
  file.endsWith(".xz") ? execFileSync("xz", ["-dc", file], { maxBuffer: 2 ** 28 }) : fs.readFileSync(file);

/** Makes in `folder` what QEMU needs to run a shell script on the kernel that a Debian metapackage stands for. */
export function makeGuest(metapackage: string, job: string, folder: string) {
  const image = /Depends: (linux-image-\S+)/.exec(output("apt-cache", ["depends", metapackage]))?.[1];
  if (!image) throw new Error(`apt does not know ${metapackage}; this needs Debian 12 and \`apt-get update\``);
  const files = output("find", [unpacked(image), "-type", "f"]).split("\n");
  const root = join(folder, "root");
  for (const name of ["bin", "modules"]) fs.mkdirSync(join(root, name), { recursive: true });
  for (const [index, file] of [...inLoadingOrder(files, MODULES)].entries()) {
    fs.writeFileSync(join(root, "modules", `${100 + index}.ko`), readModule(file));
  }
  const tools = unpacked("busybox-static");
  const busybox = output("find", [tools, "-type", "f", "-path", "*/bin/busybox"]);
  fs.copyFileSync(busybox, join(root, "bin/busybox"));
  fs.writeFileSync(join(root, "init"), fs.readFileSync(join(__dirname, "init.sh")), { mode: 0o755 });
  fs.writeFileSync(join(root, "job"), job);
  output("sh", ["-c", 'find . | "$0" cpio -o -H newc -R 0:0 > ../initrd', busybox], root);
  output("/sbin/mke2fs", ["-q", "-t", "ext4", "disk", "4G"], folder);
  const kernel = files.find((path) => basename(path).startsWith("vmlinuz-"));
  return { kernel, initrd: join(folder, "initrd"), disk: join(folder, "disk") };
}
