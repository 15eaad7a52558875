// What the page and the server say to each other. Both import this file, so it imports only types that need no Node.
import type { Shown } from "@paddock/bridges/shown";

/** Stands for a project, a fork or a comparison that the server has named. The page cannot make one up. */
export type Ticket = string;

/** A line, and the lines below it. */
export type Note = string[];

export interface Project {
  ticket: Ticket;
  name: string;
  /** For people to read, like all paths here. */
  path: string;
  exists: boolean;
  hasStore: boolean;
  forks: ForkName[];
  problems: Note[];
}

export interface ForkName {
  ticket: Ticket;
  name: string;
  path: string;
  created: number;
  /** What ran there last. */
  ran: string | null;
}

export interface ForkState {
  state: "in use" | "not applied" | "has commits" | "has other work" | "applied" | "unchanged";
  work: string[];
}

export interface FileChange {
  /** One character for each byte. */
  key: string;
  name: string;
  kind: "added" | "deleted" | "modified";
  /** Shows that the server listed this file in this comparison. */
  proof: string;
  /** Of a fork's file: it differs whenever either side does. Its first word stands for the later side. */
  stamp?: string;
  /** Whether git or an agent would run it without being asked. */
  runsItself?: boolean;
}

export interface Changes {
  comparison: Ticket;
  files: FileChange[];
  notes: Note[];
}

export interface FileDiff {
  stamp: string;
  /** As in a unified diff, without its header. */
  hunks: string;
  /** What the hunks do not show. */
  notes: string[];
}

export interface Snapshot {
  name: string;
  time: number;
  counts?: { files: number; added: number; changed: number; removed: number } | undefined;
  beforeWipe: boolean;
  beforeRestore: boolean;
}

export interface Timeline {
  /** Oldest first. */
  snapshots: Snapshot[];
  size: string;
  notes: Note[];
}

export interface Report {
  isWhole: boolean;
  notes: Note[];
}

export interface Profile {
  name: string;
  agent: string;
  preset?: string | undefined;
  isInUse: boolean;
}

export interface Profiles {
  profiles: Profile[];
  presets: { name: string; about: string }[];
  agents: string[];
  problems: Note[];
}

export interface ProfileFile {
  name: string;
  kind: "options" | "settings" | "prompt" | "permissions" | "hooks" | "mcp";
  exists: boolean;
}

export interface Session {
  id: string;
  start: number;
  seconds: number | null;
  outcome: string;
  command: string;
  profile: string | null;
  place: string;
  isInPlace: boolean;
  refused: string[];
}

export interface Approval extends Shown {
  id: string;
}

export interface Health {
  tier: { name: string; description: string };
  promises: { promise: number; claim: string; verdict: string }[];
  bridges: { name: string; detail: string; verdict: string }[];
  advice?: string | undefined;
}

type Nothing = Record<string, never>;
type Call<Input, Output> = { input: Input; output: Output };

export interface Api {
  projects: Call<Nothing, Project[]>;
  forkState: Call<{ fork: Ticket }, ForkState>;
  /** With `all`, also what was applied. `isGlance` asks only for a screenful, which is quick. */
  forkChanges: Call<{ fork: Ticket; all: boolean; isGlance: boolean }, Changes>;
  diff: Call<{ comparison: Ticket; key: string; proof: string; isWholeFile: boolean }, FileDiff>;
  apply: Call<{ comparison: Ticket; reviewed: [key: string, stamp: string][]; isEverything: boolean }, Report>;
  loss: Call<{ fork: Ticket }, { lost: string[]; stamp: string }>;
  discard: Call<{ fork: Ticket; stamp: string }, null>;
  timeline: Call<{ project: Ticket }, Timeline>;
  /** The last snapshot before a mass deletion, even one that no snapshot has seen yet. */
  beforeWipe: Call<{ project: Ticket }, string | null>;
  /** `from` is another snapshot, or null for the project as it is now. */
  snapshotChanges: Call<{ project: Ticket; from: string | null; to: string }, Changes>;
  /** With no keys, everything. */
  restorePlan: Call<Restore, { counts: Record<string, number>; lost: string[]; notes: Note[] }>;
  restore: Call<Restore, Report & { undo: string | null }>;
  profiles: Call<Nothing, Profiles>;
  createProfile: Call<{ name: string; agent: string; preset: string }, string>;
  copyProfile: Call<{ from: string; name: string }, string>;
  removeProfile: Call<{ name: string }, null>;
  profileFiles: Call<{ name: string }, ProfileFile[]>;
  readFile: Call<{ name: string; file: string }, { text: string; stamp: string; notes: Note[] }>;
  saveFile: Call<{ name: string; file: string; text: string; stamp: string }, { stamp: string }>;
  launch: Call<{ name: string; project: Ticket; fork: string }, { command: string; isOpened: boolean }>;
  sessions: Call<Nothing, Session[]>;
  health: Call<Nothing, Health>;
  approvals: Call<Nothing, Approval[]>;
  answer: Call<{ id: string; answer: "yes" | "hold" | "no" }, null>;
}

export interface Restore {
  project: Ticket;
  snapshot: string;
  keys: string[];
}

export type Name = keyof Api;
export type Input<N extends Name> = Api[N]["input"];
export type Output<N extends Name> = Api[N]["output"];
export type Reply = { result: unknown } | { problem: Note };
