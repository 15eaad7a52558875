import type { Ending } from "@paddock/cli";

export type DriverName = "qemu" | "multipass" | "podman";

/** A machine as the user wants it. Its guest has one user, `ubuntu`, whose files in a share are the host user's. */
export interface Spec {
  name: string;
  cpu: number;
  /** In bytes, like `disk`. */
  ram: number;
  disk: number;
  /** A release such as `ubuntu:24.04`, a URL, a path, or what `capture` returned. Undefined for the driver's own. */
  image: string | undefined;
  /** The user's own cloud-init settings. */
  cloudInit: Record<string, unknown>;
  /** Words as `confine --net` takes them. The host's loopback is closed even where the network is open. */
  net: "open" | string[];
}

/** A folder of the host in the guest. */
export interface Share {
  /** Absolute, with no link in it. */
  source: string;
  target: string;
  /** Held on the host, so that root in the guest cannot lift it. */
  isReadOnly: boolean;
  /** Folders below `target` that live on the guest's own disk, such as `node_modules`. */
  guestLocal: string[];
}

export interface State {
  /** "unfinished" is what an interrupted `create` leaves. The next `create` starts afresh. */
  status: "absent" | "unfinished" | "stopped" | "running";
  /** False for a machine that vmctl neither made nor adopted. Every call but `adopt` refuses such a one. */
  isOurs: boolean;
  /** What it has now, as far as the driver can tell. */
  resources: Partial<Pick<Spec, "cpu" | "ram" | "disk">>;
  /** What is registered. It is mounted again at each start. */
  shares: Share[];
  saves: string[];
}

export interface GuestCommand {
  /** Reaches the guest word for word. */
  command: string[];
  /** By default, the guest user's home. */
  cwd?: string;
  /** Appears on no command line, of the host or of the guest. */
  env?: Record<string, string>;
  asRoot?: boolean;
  hasTerminal?: boolean;
}

/** A program of the host, ready to start. */
export interface Invocation {
  argv: string[];
  /** Added to the host's own variables. */
  env?: Record<string, string>;
  /** To be called once the program has ended. */
  cleanUp?(): void;
  /**
   * Whether `ending` is that of the command in the guest, and not of the way there. If it is not, the command
   * is sent `signal`. `runProgram` and `runAttached` call this.
   */
  settle?(ending: Ending, signal: NodeJS.Signals, wasInterrupted?: boolean): Promise<boolean>;
}

/** How a driver tells of slow work. Drivers print nothing. */
export interface Watcher {
  step(text: string): void;
  progress(done: number, total: number): void;
  /** Something that the user should know, such as a change of size that the driver cannot make. */
  remark(text: string): void;
}

/** Something wrong with the host or a machine. */
export interface Finding {
  problem: string;
  cure: string;
  /** Packages that cure it, by package manager. */
  packages?: Partial<Record<"apt" | "pacman" | "dnf" | "brew", string[]>>;
  repair?(): Promise<void>;
}

export interface DriverOptions {
  /** Where vmctl keeps its ssh key. */
  keysFolder?: string;
}

/** Each call can be repeated, and recovers from one that was killed halfway. */
export interface Driver {
  name: DriverName;
  /** What the host lacks for this driver. */
  checkHost(): Promise<Finding[]>;
  /** Of all the named machines, in about the time of one. */
  states(names: readonly string[]): Promise<Map<string, State>>;
  /** Leaves the machine running, and ready for commands. */
  create(spec: Spec, watcher: Watcher): Promise<void>;
  /** Takes over a machine that the driver's own tools made. */
  adopt(spec: Spec, watcher: Watcher): Promise<void>;
  /** Applies changes of `spec`, and returns once the clock is right and the shares are mounted. */
  start(spec: Spec, watcher: Watcher): Promise<void>;
  stop(name: string): Promise<void>;
  destroy(name: string): Promise<void>;
  /** The program that runs a command in a running guest, with its own streams, and ends as the command ends. */
  exec(name: string, command: GuestCommand): Promise<Invocation>;
  /**
   * The start of each small file of a running guest that fits a pattern, in which `*` is any one name. It starts no
   * program, and all of it is the guest's word. Undefined where there are too many, or this cannot be done now.
   */
  peek(name: string, patterns: readonly string[]): Promise<Record<string, string> | undefined>;
  /** ssh on a connection of its own to the guest's user, with `options` before the destination. */
  ssh(name: string, options: readonly string[], command?: readonly string[]): Promise<Invocation>;
  /** Works on a running machine and on a stopped one. */
  mount(name: string, share: Share): Promise<void>;
  unmount(name: string, target: string): Promise<void>;
  save(name: string, label: string): Promise<void>;
  restore(spec: Spec, label: string, watcher: Watcher): Promise<void>;
  /** Turns a stopped machine's disk into an image without its keys, and returns the value for `Spec.image`. */
  capture(name: string, label: string): Promise<string>;
  /** The images that the driver has captured or downloaded. */
  images(): Promise<{ image: string; isInUse: boolean }[]>;
  /** Refuses an image that a machine uses. */
  removeImage(image: string): Promise<void>;
}
