import { homedir } from "node:os";
import { relative } from "node:path";
import { isWithin, resolveLinks, userPath } from "@paddock/sys";

/** The user's side of a run. */
export interface Host {
  /** As HOME spells it. */
  home: string;
  /** With its links resolved, like the paths below. */
  realHome: string;
  /** confine's records, saved work and homes. */
  state: string;
  /** The sandboxes' caches, one folder to a project. */
  caches: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export function readHost(): Host {
  const real = (path: string) => resolveLinks(path).path;
  return {
    home: homedir(),
    realHome: real(homedir()),
    state: real(userPath("STATE", "confine")),
    caches: real(userPath("CACHE", "confine")),
    cwd: process.cwd(),
    env: { ...process.env },
  };
}

/** A path's name below the user's home, which is "" for the home itself. Undefined for a path elsewhere. */
export function nameInHome({ home, realHome }: Host, path: string): string | undefined {
  const holder = [home, realHome].find((folder) => isWithin(path, folder));
  return holder === undefined ? undefined : relative(holder, path);
}

/** A path that the user typed or configured, made absolute. A shell leaves the tilde in `--write=~/x` alone. */
export function absolute({ home, cwd }: Host, typed: string): string {
  if (typed === "~" || typed.startsWith("~/")) return home + typed.slice(1);
  return typed.startsWith("/") ? typed : `${cwd}/${typed}`;
}
