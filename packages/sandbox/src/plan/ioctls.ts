import type { Clause, Verdict } from "../kernel/bpf.ts";

const REQUEST = {
  TIOCSTI: 0x5412,
  TIOCLINUX: 0x541c,
  TIOCSETD: 0x5423,
  TIOCGPTPEER: 0x5441,
  FIOASYNC: 0x5452,
  FIOSETOWN: 0x8901,
  SIOCSPGRP: 0x8902,
  FIGETBSZ: 2,
  FS_IOC_GETFLAGS: 0x80086601,
  FS_IOC_FSGETXATTR: 0x801c581f,
  FS_IOC_FIEMAP: 0xc020660b,
  PROCMAP_QUERY: 0xc0686611,
  FICLONE: 0x40049409,
  FICLONERANGE: 0x4020940d,
};

/** The second byte of a request names the driver that it is meant for. */
const FAMILY = { console: 0x4b, virtualTerminal: 0x56, terminal: 0x54, socket: 0x89, perf: 0x24, pidfd: 0xff };

const requests = (verdict: Verdict, ...names: (keyof typeof REQUEST)[]): Clause => ({
  calls: ["ioctl"],
  when: [{ arg: 1, oneOf: names.map((name) => REQUEST[name]) }],
  verdict,
});

const families = (verdict: Verdict, ...names: (keyof typeof FAMILY)[]): Clause => ({
  calls: ["ioctl"],
  when: [{ arg: 1, mask: 0xff00, oneOf: names.map((name) => FAMILY[name] << 8) }],
  verdict,
});

/** The ways to type for the user: pushing input, pasting a console's selection, and giving its keys new meanings. */
export const TERMINAL_IOCTLS = [
  requests("EPERM", "TIOCSTI", "TIOCLINUX", "TIOCSETD"),
  families("ENOTTY", "console", "virtualTerminal"),
];

export const OWNER_IOCTLS = [requests("EPERM", "FIOSETOWN", "SIOCSPGRP")];

/** How openpty gets the other side of a new terminal. */
export const PEER_IOCTL = requests("ask", "TIOCGPTPEER");

const [F_SETFL, O_ASYNC] = [4, 0x2000];

/** On a terminal, this mode signals whichever job is in the foreground. */
export const SIGNAL_DRIVEN_IO: Clause[] = [
  requests("EPERM", "FIOASYNC"),
  {
    calls: ["fcntl"],
    when: [
      { arg: 1, oneOf: [F_SETFL] },
      { arg: 2, mask: O_ASYNC, oneOf: [O_ASYNC] },
    ],
    verdict: "EPERM",
  },
];

/**
 * Each file system has requests of its own that change a file opened only for reading: flags, versions, encryption,
 * subvolumes. No list of them stays whole, so this lists what is harmless.
 */
export const FILE_IOCTLS: Clause[] = [
  families("allow", "terminal", "socket", "perf", "pidfd"),
  requests("allow", "FIGETBSZ", "FS_IOC_GETFLAGS", "FS_IOC_FSGETXATTR", "FS_IOC_FIEMAP", "PROCMAP_QUERY"),
  requests("allow", "FICLONE", "FICLONERANGE"),
  { calls: ["ioctl"], verdict: "ENOTTY" },
];
