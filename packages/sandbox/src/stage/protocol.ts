import type { Rights } from "landlock-ffi";
import type { SocketKind } from "../kernel/inet.ts";
import type { Change } from "../kernel/spawn.ts";
import type { Grant } from "../plan/grants.ts";
import type { Tree } from "../plan/mounts.ts";
import type { Policy } from "../policy.ts";

/** The stage's end of the channel. */
export const CHANNEL_FD = 3;
/** Where the real standard error waits, while descriptor 2 collects the complaints of bwrap and of Node. */
export const STDERR_FD = 4;

/** What the stage is to do. It arrives as a file, since an environment can outgrow a message. */
export interface StagePlan extends Pick<Policy, "command" | "cwd" | "env"> {
  /** The root to move into, unless the stage has one or needs none. `terminal` is standard output's, on the host. */
  root?: Tree & { terminal: string | undefined };
  /** Mounts of the host's devices that are to be made read-only. */
  sealedDevices: string[];
  /** Standard streams that are to be opened anew, by their names inside. */
  reopened: { fd: number; path: string; mode: number }[];
  landlock: Pick<Rights, "files" | "scopes"> & { grants: Grant[] };
  /** The seccomp program, in base64. */
  filter: string;
  isSupervised: boolean;
}

/** What confine sends. "plan" carries the file of a StagePlan. */
export type Order = "plan" | { socket: SocketKind };

export type Report =
  /** Carries the socket that was asked for, unless it gives an error number. */
  | { kind: "socket"; errno?: number }
  /** Every layer is in force, and the command is next. Carries the seccomp listener, if there is one. */
  | { kind: "confined" }
  /** From process 1, like "changed". Carries a pidfd of the command. */
  | { kind: "started" }
  /** `wasLast` says that the command has exited, and that no other process of the run is left. */
  | { kind: "changed"; change: Change; wasLast: boolean }
  | { kind: "failed"; subject: string; problem: string; status?: number };
