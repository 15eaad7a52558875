import type { FileRight, PortRight, Scope } from "./rights.ts";

/** "all" is every right of its kind that the running kernel knows, those newer than this package included. */
export type Selection<Right> = readonly Right[] | "all";

export interface PathRule {
  /** A file, or a folder with all below it: a path, whose links are followed, or an open descriptor. */
  path: string | number;
  rights: Selection<FileRight>;
}

export interface PortRule {
  port: number;
  rights: Selection<PortRight>;
}

/** What is in `deny` is refused, except where a rule in `allow` gives it back. All else is left alone. */
export interface Policy {
  files?: { deny: Selection<FileRight>; allow?: readonly PathRule[] };
  ports?: { deny: Selection<PortRight>; allow?: readonly PortRule[] };
  /** What may no longer reach processes outside the sandbox. */
  scopes?: Selection<Scope>;
  /**
   * "all", the default, needs ABI 8. "calling" leaves Node's other threads free, and with them every asynchronous
   * file call, so it suits only a thread that is about to run another program.
   */
  threads?: "all" | "calling";
  /** Which refusals reach the kernel's audit log. Anything but the defaults needs ABI 7. */
  log?: {
    /** Those of this program. On by default. */
    self?: boolean;
    /** Those of the programs that it runs. Off by default. */
    programs?: boolean;
    /** Those of sandboxes made inside this one. On by default. */
    nested?: boolean;
  };
}
