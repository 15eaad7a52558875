/**
 * - "read": read and run, for a file or all below a folder.
 * - "write": also change.
 * - "socket": connect to this UNIX socket of the host.
 * - "hidden": neither read nor change, though it lies below a path that is open.
 */
export type Access = "read" | "write" | "socket" | "hidden";

export interface Rule {
  /** Absolute, with no link in it. It has the same name inside the sandbox. */
  path: string;
  access: Access;
  /** Why the rule is there, for people: "the fork", "-w ~/.claude", "a toolchain on PATH". */
  reason: string;
}

/** A link of the host on the way to an open path, which must resolve inside the sandbox too. */
export interface Link {
  path: string;
  target: string;
}

/** All that a command may do. What no rule names is closed; of the rules that hold a path, the deepest decides. */
export interface Policy {
  rules: Rule[];
  links: Link[];
  /** The whole environment. HOME is a folder that a rule makes writable. */
  env: Record<string, string>;
  cwd: string;
  command: string[];
  /** Without this the network is open. With it, all that can be reached outside is these TCP ports of 127.0.0.1. */
  hostPorts?: readonly number[];
  /** Ports on which the command is expected to listen. With `hostPorts`, Seatbelt can allow no others. */
  serverPorts?: readonly number[];
}
