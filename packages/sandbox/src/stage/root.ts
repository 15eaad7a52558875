// Builds a tree as bwrap would. No path is followed through a link: another sandbox may have put one on the way.
import { constants, fstatSync } from "node:fs";
import { basename, dirname } from "node:path";
import { systemError } from "@paddock/sys";
import type { SyscallName } from "../kernel/numbers.ts";
import { pinExact } from "../kernel/pin-exact.ts";
import { type Argument, close, E, must, struct, syscall } from "../kernel/syscall.ts";
import { DEVICES } from "../plan/grants.ts";
import type { Mount } from "../plan/mounts.ts";
import type { StagePlan } from "./protocol.ts";

const [READ_ONLY, NO_SETUID, NO_DEVICES, NO_PROGRAMS] = [1, 2, 4, 8];
const FLAGS = { read: READ_ONLY | NO_SETUID | NO_DEVICES, write: NO_SETUID | NO_DEVICES, devices: NO_SETUID };
const [AT_EMPTY_PATH, AT_RECURSIVE, OPEN_TREE_CLONE_CLOEXEC] = [0x1000, 0x8000, 0x80001];
const [FS_CLOEXEC, FSCONFIG_SET_STRING, FSCONFIG_CMD_CREATE] = [1, 1, 6];
const MOVE_MOUNT_EMPTY_PATHS = 0x44;
const MNT_DETACH = 2;

const DEV_LINKS = {
  stdin: "/proc/self/fd/0",
  stdout: "/proc/self/fd/1",
  stderr: "/proc/self/fd/2",
  fd: "/proc/self/fd",
  ptmx: "pts/ptmx",
};

/** A mount that is not attached yet, a link, or with neither a plain folder. */
interface Piece {
  path: string;
  mount?: number;
  target?: string;
}

/** Makes a call that has to succeed, and blames `path` where it does not. */
function on(path: string, name: SyscallName, ...args: Argument[]): number {
  const result = syscall(name, ...args);
  if (result < 0) throw systemError(name, path, -result);
  return result;
}

function withPin<T>(path: string, use: (fd: number) => T, fd = pinExact(path)): T {
  if (fd < 0) throw systemError("open", path, -fd);
  const result = use(fd);
  close(fd);
  return result;
}

/** Flags are only ever added, so a mount is never more open than on the host. */
const restrict = (path: string, fd: number, flags: number, reach = 0) =>
  on(path, "mount_setattr", fd, "", AT_EMPTY_PATH | reach, struct(flags, 0, 0, 0), 32);

export const seal = (path: string): void => void withPin(path, (fd) => restrict(path, fd, READ_ONLY));

function copyOf(from: string, flags: number): number {
  const how = OPEN_TREE_CLONE_CLOEXEC | AT_EMPTY_PATH | AT_RECURSIVE;
  const mount = withPin(from, (fd) => on(from, "open_tree", fd, "", how));
  restrict(from, mount, flags, AT_RECURSIVE);
  return mount;
}

function fresh(type: string, flags: number, options: Record<string, string>): number {
  const context = must("fsopen", type, FS_CLOEXEC);
  for (const option of Object.entries({ source: type, ...options }))
    must("fsconfig", context, FSCONFIG_SET_STRING, ...option);
  must("fsconfig", context, FSCONFIG_CMD_CREATE);
  const mount = must("fsmount", context, FS_CLOEXEC, flags);
  close(context);
  return mount;
}

const empty = (mode: string) => fresh("tmpfs", FLAGS.write, { mode });

const devPieces = (terminal: string | undefined): Piece[] => [
  { path: "/dev", mount: empty("0755") },
  ...DEVICES.map((path) => ({ path, mount: copyOf(path, FLAGS.devices) })),
  { path: "/dev/pts", mount: fresh("devpts", NO_SETUID | NO_PROGRAMS, { mode: "620", ptmxmode: "666" }) },
  // The terminal needs some name inside, for ttyname(3).
  ...(terminal ? [{ path: "/dev/console", mount: copyOf(terminal, FLAGS.devices) }] : []),
  { path: "/dev/shm" },
  ...Object.entries(DEV_LINKS).map(([name, target]) => ({ path: `/dev/${name}`, target })),
];

function piecesOf(mount: Mount, terminal: string | undefined): Piece[] {
  const { path } = mount;
  if (mount.kind === "link") return [mount];
  if (mount.kind === "empty") return [{ path, mount: empty(mount.mode) }];
  if ("from" in mount) return [{ path, mount: copyOf(mount.from, FLAGS[mount.kind]) }];
  // bwrap has mounted the namespace's own /proc.
  return mount.kind === "dev" ? devPieces(terminal) : [{ path, mount: copyOf(path, FLAGS.write) }];
}

const inParent = (path: string, use: (parent: number, name: string) => unknown) =>
  withPin(dirname(path), (parent) => use(parent, basename(path)), reach(dirname(path)));

/** Opens a path of the new tree. Where it is missing it is made: as a folder, unless `mount` is a file's. */
function reach(path: string, mount?: number): number {
  const fd = pinExact(path);
  if (fd !== -E.ENOENT) return fd;
  inParent(path, (parent, name) =>
    mount === undefined || fstatSync(mount).isDirectory()
      ? on(path, "mkdirat", parent, name, 0o755)
      : on(path, "mknodat", parent, name, constants.S_IFREG | 0o444),
  );
  return pinExact(path);
}

const attach = (path: string, mount: number) =>
  withPin(path, (point) => on(path, "move_mount", mount, "", point, "", MOVE_MOUNT_EMPTY_PATHS), reach(path, mount));

function place({ path, mount, target }: Piece): void {
  if (target !== undefined) {
    // /dev and /proc bring links of their own.
    inParent(path, (parent, name) => {
      const result = syscall("symlinkat", target, parent, name);
      if (result < 0 && result !== -E.EEXIST) throw systemError("symlink", path, -result);
    });
  } else if (mount === undefined) close(reach(path));
  else {
    attach(path, mount);
    close(mount);
  }
}

/** Leaves the host's tree for good. All of this process's threads go along, since they share one root. */
export function enterRoot({ mounts, sealed, terminal }: NonNullable<StagePlan["root"]>): void {
  // Each piece is cut from the host's tree while that is still there, and before anything is mounted on it.
  const pieces = mounts.flatMap((mount) => piecesOf(mount, terminal));
  const root = (pieces[0]?.path === "/" ? pieces.shift()?.mount : undefined) ?? empty("0755");
  attach("/", root);
  must("fchdir", root);
  must("pivot_root", ".", ".");
  must("umount2", ".", MNT_DETACH);
  close(root);
  pieces.forEach(place);
  sealed.forEach(seal);
}
