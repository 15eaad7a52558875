// Preloaded into confine, this makes a new kernel pass for an old one: Landlock's ABI reads as ABI. confine then asks
// the kernel only for what that ABI has, and must do the rest itself. `make test-kernels` runs real old kernels.
// With DOCKER set, it also refuses, by a real seccomp filter, what Docker's default profile refuses.
// With PLAIN_BWRAP set, the program that shows whether bwrap lends capabilities is missing, so bwrap makes the mounts.
const fs = require("node:fs");

const { ABI, DOCKER, PLAIN_BWRAP } = process.env;
const { existsSync } = fs;
if (PLAIN_BWRAP) fs.existsSync = (path) => !`${path}`.endsWith("bin/unshare") && existsSync(path);

const isX64 = process.arch === "x64";

function refuseAsDocker(libc) {
  const [clone, unshare, seccomp] = isX64 ? [56, 272, 317] : [220, 97, 277];
  const [EPERM, ENOSYS, ALLOW] = [0x50001, 0x50026, 0x7fff0000];
  const program = [
    [0x20, 0, 0, 0],
    [0x15, 7, 0, 435], // clone3
    [0x15, 5, 0, 438], // pidfd_getfd
    [0x15, 4, 0, unshare],
    [0x15, 0, 2, clone],
    [0x20, 0, 0, 16],
    [0x45, 1, 0, 0x7e020000], // any new namespace
    [0x06, 0, 0, ALLOW],
    [0x06, 0, 0, EPERM],
    [0x06, 0, 0, ENOSYS],
  ];
  const filter = Uint32Array.from(program.flatMap(([code, yes, no, k]) => [code | (yes << 16) | (no << 24), k]));
  libc.func("int prctl(int, long, long, long, long)")(38, 1, 0, 0, 0);
  const header = BigUint64Array.of(BigInt(program.length), libc.address(filter));
  if (libc.func("long syscall(long, long, long, void *)")(seccomp, 1, 0, header)) throw new Error("seccomp failed");
}

const isAbiQuery = ([number, attributes, , flags]) => number === 444 && attributes === null && flags === 1;
const { dlopen } = process;

process.dlopen = (addon, path) => {
  dlopen(addon, path);
  const koffi = addon.exports;
  const libc = koffi.load(null);
  if (DOCKER) refuseAsDocker({ func: (prototype) => libc.func(prototype), address: koffi.address });
  const func = (prototype) => {
    const call = libc.func(prototype);
    return (...args) => (ABI && isAbiQuery(args) ? Math.min(call(...args), Number(ABI)) : call(...args));
  };
  addon.exports = { ...koffi, load: () => ({ func }) };
};
