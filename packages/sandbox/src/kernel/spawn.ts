import { native } from "@paddock/sys";
import { E, SIG, struct, syscall } from "./syscall.ts";

const posixSpawn = native("int posix_spawn(void *, const char *, void *, void *, void *, void *)");
const initActions = native("int posix_spawn_file_actions_init(void *)");
const addDup = native("int posix_spawn_file_actions_adddup2(void *, int, int)");
const freeActions = native("int posix_spawn_file_actions_destroy(void *)");
const initAttributes = native("int posix_spawnattr_init(void *)");
const setFlags = native("int posix_spawnattr_setflags(void *, short)");
const setMask = native("int posix_spawnattr_setsigmask(void *, void *)");
const setDefaults = native("int posix_spawnattr_setsigdefault(void *, void *)");
const POSIX_SPAWN_SETSIGDEF = 4;
const POSIX_SPAWN_SETSIGMASK = 8;

export interface Program {
  file: string;
  argv: string[];
  env: Record<string, string>;
}

interface SpawnOptions {
  /** Pairs of a descriptor and the number that it gets in the child, carried out in order. */
  descriptors?: [number, number][];
  blocksSignals?: boolean;
}

const stringList = (strings: string[]) => struct(...strings.map((text) => Buffer.from(`${text}\0`)), 0);
const environment = (env: Program["env"]) => stringList(Object.entries(env).map(([name, value]) => `${name}=${value}`));

/**
 * Starts a child from the calling thread, and returns its pid or a negated error number. Unlike node:child_process,
 * this takes no time to load, can block signals, and leaves the child's stops and ending for `nextChange` to see.
 */
export function spawn({ file, argv, env }: Program, { descriptors = [], blocksSignals }: SpawnOptions = {}): number {
  // Both structures are opaque, and smaller than this in every C library.
  const [actions, attributes] = [Buffer.alloc(512), Buffer.alloc(512)];
  initActions(actions);
  for (const [from, to] of descriptors) addDup(actions, from, to);
  initAttributes(attributes);
  setFlags(attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  setDefaults(attributes, Buffer.alloc(128, 0xff));
  setMask(attributes, Buffer.alloc(128, blocksSignals ? 0xff : 0));
  const pid = Buffer.alloc(4);
  const error = posixSpawn(pid, file, actions, attributes, stringList(argv), environment(env));
  freeActions(actions);
  return error ? -error : pid.readInt32LE();
}

/** Becomes the program. Returns only on failure, with a negated error number. */
export const exec = ({ file, argv, env }: Program): number =>
  syscall("execve", file, stringList(argv), environment(env));

export type Change = { code: number } | { signal: number } | { stoppedBy: number };

export const WNOHANG = 1;
export const WUNTRACED = 2;
export const ANY_CHILD = -1;

/** The next ending or stop of a child; undefined where there is none to report. */
export function nextChange(child: number, flags = 0): { pid: number; change: Change } | undefined {
  const word = Buffer.alloc(4);
  const pid = syscall("wait4", child, word, flags, 0);
  if (pid === -E.EINTR) return nextChange(child, flags);
  if (pid <= 0) return undefined;
  const [low = 0, high = 0] = word;
  if (low === 0x7f) return { pid, change: { stoppedBy: high } };
  return { pid, change: low === 0 ? { code: high } : { signal: low & 0x7f } };
}

const ALL_KINDS = 0x40000000;

export const hasChildren = (): boolean => syscall("wait4", ANY_CHILD, 0, WNOHANG | ALL_KINDS, 0) !== -E.ECHILD;

/** Kills and reaps a child, unless it has been reaped already and its pid may be another's. */
export function endChild(pid: number): void {
  if (pid <= 0 || syscall("wait4", pid, 0, WNOHANG, 0) !== 0) return;
  syscall("kill", pid, SIG.SIGKILL);
  nextChange(pid);
}
