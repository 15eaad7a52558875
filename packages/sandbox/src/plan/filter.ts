import { constants } from "node:fs";
import { AT_FDCWD, O_CLOEXEC } from "@paddock/sys";
import type { Clause, Condition } from "../kernel/bpf.ts";
import { AF_UNIX, SOCK_SEQPACKET, SOCK_STREAM } from "../kernel/channel.ts";
import { AF_INET, AF_INET6, AF_NETLINK, IPPROTO_TCP } from "../kernel/inet.ts";
import type { SyscallName } from "../kernel/numbers.ts";
import { type Duties, needsSupervisor } from "./duties.ts";
import { FILE_IOCTLS, OWNER_IOCTLS, PEER_IOCTL, SIGNAL_DRIVEN_IO, TERMINAL_IOCTLS } from "./ioctls.ts";

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_APPEND, O_TRUNC, O_NOFOLLOW } = constants;
const O_ACCMODE = 3;
const O_LARGEFILE = process.arch === "x64" ? 0x8000 : 0x20000;
const [MSG_FASTOPEN, TCP_FASTOPEN_CONNECT, TCP_ULP] = [0x20000000, 30, 31];
const [NETLINK_ROUTE, NETLINK_SOCK_DIAG, NETLINK_KOBJECT_UEVENT] = [0, 4, 15];
const [PRIO_PROCESS, IOPRIO_WHO_PROCESS] = [0, 1];
const [F_SETOWN, F_SETOWN_EX] = [8, 15];
const CLONE_NEWUSER = 0x10000000;
const PR_SET_DUMPABLE = 4;
export const SECCOMP_NEW_LISTENER = 8;

const is = (arg: number, ...oneOf: number[]): Condition => ({ arg, oneOf });
const isNot = (arg: number, ...noneOf: number[]): Condition => ({ arg, noneOf });
const has = (arg: number, mask: number): Condition => ({ arg, mask, noneOf: [0] });

const opens = (mask: number, flags: number, verdict: Clause["verdict"]): Clause[] => [
  { calls: ["open"], when: [{ arg: 1, mask, oneOf: [flags] }], verdict },
  { calls: ["openat"], when: [{ arg: 2, mask, oneOf: [flags] }], verdict },
];

const ALWAYS: Clause[] = [
  // io_uring does its work out of seccomp's sight. Keyrings hold the user's tickets and passphrases.
  { calls: ["io_uring_setup", "io_uring_enter", "io_uring_register"], verdict: "ENOSYS" },
  { calls: ["keyctl", "add_key", "request_key"], verdict: "ENOSYS" },
  // Landlock forbids mounting, but not a detached mount, through which files have other names.
  { calls: ["open_tree", "move_mount", "fsopen", "fsconfig", "fsmount", "fspick", "mount_setattr"], verdict: "ENOSYS" },
  { calls: ["bpf", "open_by_handle_at", "fanotify_init"], verdict: "EPERM" },
  // Other families lead to a hypervisor, to hardware, or to other processes by number.
  {
    calls: ["socket", "socketpair"],
    when: [isNot(0, AF_UNIX, AF_INET, AF_INET6, AF_NETLINK)],
    verdict: "EAFNOSUPPORT",
  },
  {
    calls: ["socket"],
    when: [is(0, AF_NETLINK), isNot(2, NETLINK_ROUTE, NETLINK_SOCK_DIAG, NETLINK_KOBJECT_UEVENT)],
    verdict: "EPROTONOSUPPORT",
  },
  // The command shares its process group with its caller, even across a PID namespace.
  { calls: ["setpriority"], when: [isNot(0, PRIO_PROCESS)], verdict: "EPERM" },
  { calls: ["ioprio_set"], when: [isNot(0, IOPRIO_WHO_PROCESS)], verdict: "EPERM" },
  ...TERMINAL_IOCTLS,
];

const SUPERVISED: Clause[] = [
  // Once the supervisor is gone, a listener of the command's own could let every trapped call through.
  { calls: ["seccomp"], when: [has(1, SECCOMP_NEW_LISTENER)], verdict: "EBUSY" },
  // The supervisor has to read the caller's memory. ssh-agent and gpg will not start if this call fails.
  { calls: ["prctl"], when: [is(0, PR_SET_DUMPABLE), is(1, 0)], verdict: "pretend" },
];

const METADATA: Clause[] = [
  { calls: ["chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown", "fchownat"], verdict: "ask" },
  { calls: ["utime", "utimes", "futimesat", "utimensat"], verdict: "ask" },
  { calls: ["setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"], verdict: "ask" },
];

const TRUNCATION: Clause[] = [
  { calls: ["truncate"], verdict: "ask" },
  ...opens(O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC, "EACCES"),
];

// openat2 keeps its flags in memory, which a filter cannot read.
const OPEN_FLAGS: Clause[] = [...opens(O_ACCMODE, O_ACCMODE, "EACCES"), { calls: ["openat2"], verdict: "ENOSYS" }];

const SOCKETS: Clause[] = [
  // A datagram names its receiver at every send, with no connect to check.
  {
    calls: ["socket", "socketpair"],
    when: [is(0, AF_UNIX), { arg: 1, mask: 0xf, noneOf: [SOCK_STREAM, SOCK_SEQPACKET] }],
    verdict: "EACCES",
  },
  { calls: ["connect", "listen"], verdict: "ask" },
];

const INTERNET = is(0, AF_INET, AF_INET6);

/** Leaves plain TCP, in which nothing is sent before a `connect` or an `accept`. */
const NETWORK: Clause[] = [
  { calls: ["socket"], when: [INTERNET, { arg: 1, mask: 0xf, noneOf: [SOCK_STREAM] }], verdict: "EPROTONOSUPPORT" },
  { calls: ["socket"], when: [INTERNET, isNot(2, 0, IPPROTO_TCP)], verdict: "EPROTONOSUPPORT" },
  { calls: ["socket"], when: [INTERNET], verdict: "ask" },
  { calls: ["accept", "accept4"], verdict: "ask" },
  // Fast open connects at the first send, and an upper-layer protocol can make connections of its own.
  { calls: ["sendto", "sendmmsg"], when: [has(3, MSG_FASTOPEN)], verdict: "EOPNOTSUPP" },
  { calls: ["sendmsg"], when: [has(2, MSG_FASTOPEN)], verdict: "EOPNOTSUPP" },
  { calls: ["setsockopt"], when: [is(1, IPPROTO_TCP), is(2, TCP_FASTOPEN_CONNECT, TCP_ULP)], verdict: "ENOPROTOOPT" },
];

const GROUP_SIGNALS: Clause[] = [{ calls: ["kill"], when: [is(0, 0)], verdict: "ask" }, ...SIGNAL_DRIVEN_IO];

const HOST_SIGNALS: Clause[] = [
  { calls: ["kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"], verdict: "ask" },
  { calls: ["fcntl"], when: [is(1, F_SETOWN)], verdict: "ask" },
  // These name their target by a descriptor or in memory, either of which can change after a check.
  { calls: ["pidfd_send_signal"], verdict: "ENOSYS" },
  { calls: ["fcntl"], when: [is(1, F_SETOWN_EX)], verdict: "EPERM" },
  ...OWNER_IOCTLS,
];

export const SCHEDULING: SyscallName[] = ["sched_setaffinity", "sched_setattr", "sched_setparam", "sched_setscheduler"];

const SHARED_HOST: Clause[] = [
  // In a user namespace the command could move its root, and paths would mean other files than the supervisor sees.
  { calls: ["unshare", "clone"], when: [has(0, CLONE_NEWUSER)], verdict: "EPERM" },
  { calls: ["setns"], verdict: "EPERM" },
  { calls: ["clone3", "mq_open", "mq_unlink"], verdict: "ENOSYS" },
  { calls: ["prlimit64", ...SCHEDULING], when: [isNot(0, 0)], verdict: "ask" },
  { calls: ["setpriority", "ioprio_set"], when: [isNot(1, 0)], verdict: "ask" },
  { calls: ["shmget", "shmat", "shmctl", "semget", "semop", "semtimedop", "semctl"], verdict: "ask" },
  { calls: ["msgget", "msgsnd", "msgrcv", "msgctl"], verdict: "ask" },
  // The calls by which C libraries reach /dev/shm and /dev/pts. Landlock closes both, and the supervisor stands in.
  ...opens(O_ACCMODE, O_RDWR, "ask"),
  ...opens(~O_LARGEFILE, O_RDONLY | O_NOFOLLOW | O_CLOEXEC, "ask"),
  // A shell's `> /dev/stderr`.
  ...opens(~(O_LARGEFILE | O_TRUNC | O_APPEND), O_WRONLY | O_CREAT, "ask"),
  { calls: ["link", "unlink"], verdict: "ask" },
  // Only arm64 lacks those two, and its C libraries pass these arguments in their place.
  ...(process.arch === "arm64"
    ? [{ calls: ["linkat", "unlinkat"], when: [is(0, AT_FDCWD)], verdict: "ask" } satisfies Clause]
    : []),
  PEER_IOCTL,
];

/** The seccomp filter for a set of duties. The first clause that fits a call decides. */
export function filterFor(duties: Duties): Clause[] {
  const parts: [boolean, Clause[]][] = [
    [true, ALWAYS],
    [needsSupervisor(duties), SUPERVISED],
    [duties.metadata, METADATA],
    [duties.truncation, TRUNCATION],
    [duties.openFlags, OPEN_FLAGS],
    [duties.sockets, SOCKETS],
    [duties.network, NETWORK],
    [duties.makesSockets, [{ calls: ["socket", "bind"], verdict: "ask" }]],
    [duties.signals, GROUP_SIGNALS],
    [duties.signals && duties.sharesHost, HOST_SIGNALS],
    [duties.sharesHost, SHARED_HOST],
    [duties.metadata, FILE_IOCTLS],
  ];
  return parts.flatMap(([applies, clauses]) => (applies ? clauses : []));
}
