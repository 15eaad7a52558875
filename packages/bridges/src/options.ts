import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { Credential, Reach } from "@paddock/proxy";
import type { Allowed } from "./names.ts";
import type { BridgeSettings } from "./settings.ts";

/** Enough to start the host's programs and to ask the user. */
export interface Desk {
  settings?: BridgeSettings | undefined;
  /** Folders that the sandbox can write. No program is taken from them, and no link in them is believed. */
  writable?: readonly string[];
}

export interface BridgeOptions extends Desk {
  /** Names the run in each question, such as "claude in ~/proj.1". */
  who: string;
  allowed: Allowed;
  /** The project's git folder on the host, which decides among the user's git identities. */
  gitDir?: string | undefined;
  /** Says on the run's own terminal that a question waits, where there is no dialog. */
  tell(line: string): void;
  inside: {
    /** Where the caller puts `sockets` and `files`. Without it, they are used where they lie on the host. */
    folder?: string;
    /** Where the caller puts `shims`. Without it, they are written once on the host. */
    shims?: string;
    node: string;
    /** The command's variables so far. PATH is extended only where it is among them. */
    env: Readonly<Record<string, string>>;
  };
  network: {
    isNarrowed: boolean;
    /** Whether a server inside listens on the host's own loopback. */
    sharesLoopback: boolean;
    /** Gives `take` the host's connections to such a server, where something can stand in between. Returns the way to stop. */
    divert?: ((port: number, take: (socket: Socket) => void) => () => void) | undefined;
    /** Ports that are carried in already, under the same number. */
    published?: readonly number[];
    /** Connects to a port of the loopback inside. */
    connect(port: number): Promise<Duplex>;
    /** What the run's own proxy would let through. The browser gets no more. */
    reach(): Reach | Promise<Reach>;
  };
}

/** The host's side of one run. */
export interface Bridges {
  /** To set over the command's own. */
  variables: Record<string, string>;
  /** Where the shims are inside, which is to come first on PATH. */
  shimFolder: string;
  /** Executable files by name. They hold nothing of one run, and `key` changes when they do. */
  shims: { key: string; files(): Map<string, string> };
  /** Where `files` and `sockets` are inside. */
  folder: string;
  /** For the sandbox to read, by name. They hold no secret. */
  files: Map<string, string>;
  /** UNIX sockets to carry in. */
  sockets: { host: string; inside: string }[];
  /** Ports of the host's 127.0.0.1, to be reachable at the same address inside. */
  hostPorts: number[];
  /** For the run's proxy. Their placeholders are in `variables`. */
  credentials: Credential[];
  /** Withdraws each question, and ends all that was started. */
  close(): Promise<void>;
}
