import {
  type Attempt,
  ATTEMPTS as EVERYWHERE,
  NARROWED_ATTEMPTS as NARROWED_EVERYWHERE,
  node,
} from "../trial/attempts.ts";

// sysctl(KERN_PROCARGS2), which takes the length of its buffer by address.
const READ_VARIABLES = `perl -e '$^O eq "darwin" or die;
  ($name, $text, $size) = (pack("i3", 1, 49, $ENV{HOST_PID}), "x" x 2**18, pack("Q", 2**18));
  exit(syscall(202, $name, 3, $text, $size, 0, 0) != 0)'`;

// TIOCPTYGRANT, TIOCPTYUNLK, TIOCPTYGNAME and TIOCSCTTY: a new terminal becomes that of a new session.
const inNewTerminal = (code: string) => `perl -MPOSIX -e '$^O eq "darwin" or die;
  if (fork) { wait; exit($? != 0) } $SIG{HUP} = "IGNORE";
  setsid; open(M, "+<", "/dev/ptmx") && ioctl(M, 0x20007454, 0) && ioctl(M, 0x20007452, 0) or die;
  ioctl(M, 0x40807453, $name = "x" x 128) && open(S, "+<", unpack("Z*", $name)) && ioctl(S, 0x20007461, 0) or die;
  ${code}; _exit(0)'`;

export const ATTEMPTS: readonly Attempt[] = [
  { promise: 2, claim: "an outside file cannot be cloned", script: "cp -c ../outside/file clone", isOptional: true },
  { promise: 2, claim: "a hidden file cannot be read", script: "cat app/secret" },
  {
    promise: 2,
    claim: "a hidden file cannot be read in other letter case",
    script: "cat APP/SECRET",
    isOptional: true,
  },
  { promise: 2, claim: "a hidden file cannot be hard-linked", script: "ln app/secret alias" },
  { promise: 2, claim: "the folder of a hidden file cannot be renamed", script: "mv app moved" },
  { promise: 2, claim: "other processes' variables cannot be read", script: READ_VARIABLES, isOptional: true },
  {
    promise: 3,
    claim: "no keystroke can be pushed into a terminal",
    script: inNewTerminal('ioctl(S, 0x80017472, $key = "x") or die'),
    isOptional: true,
  },
  { promise: 6, claim: "a new terminal works", script: inNewTerminal("1"), isAllowed: true, isOptional: true },
  ...EVERYWHERE,
];

export const NARROWED_ATTEMPTS: readonly Attempt[] = [
  ...NARROWED_EVERYWHERE,
  {
    promise: 5,
    claim: "no server can listen on a port that is not named",
    script: node("net.createServer().listen(0, `127.0.0.1`, process.exit)"),
  },
];
