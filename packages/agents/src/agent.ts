/**
 * What a file, or all below a folder, is to an agent's next start:
 * - "code": it may run, or steer what runs.
 * - "settings": JSON, TOML or YAML, which is code but for the agent's `harmlessSettings`.
 * - "state": the same, but data but for the agent's `codeKeys` and `codeValues`, at any depth.
 * - "scratch": code that the agent writes for one session, and does not miss afterwards.
 * - "data": it never runs. A `*` in its last name stands for any text.
 */
export type Role = "code" | "settings" | "state" | "scratch" | "data";

/** Relative paths. Of those that hold a file, the deepest decides. */
export type Roles = Partial<Record<Role, string[]>>;

export type Json = Record<string, unknown>;

/** One thing that an agent is told for a single run. */
export interface Switch {
  args?: string[];
  /** Options with which the user has decided the matter, so that `args` are left out. */
  unless?: string[];
  env?: Record<string, string>;
  /** Handed over as the recipe's `overlay` says. */
  settings?: Json;
  /** What it has to find in the run's folder, by name. */
  files?: Record<string, string>;
}

/** A folder of an agent's, by its name in the home. */
export interface ConfigFolder {
  path: string;
  /** The variable that moves it. */
  variable?: string;
  /** Its name in the folder that the variable names, unless that is the folder itself. */
  below?: string;
}

export type Install =
  /** `node` is the oldest version that runs it. Its install scripts have to run. */
  | { from: "npm"; package: string; node: string }
  /** `python` is a version that runs it. */
  | { from: "pypi"; package: string; python: string }
  /** For `sh`. `folder` is where it puts the program, in the home. */
  | { from: "script"; url: string; folder: string };

export const GUARD_STYLES = ["claude", "codex", "qwen", "opencode", "pi", "gemini"] as const;
export type GuardStyle = (typeof GUARD_STYLES)[number];

export type FileKind = "settings" | "prompt" | "permissions" | "hooks" | "mcp";

/** A recipe, as paddock-agent(5) describes it, with the hosts and variables of its providers filled in. */
export interface Agent {
  name: string;
  program: string;
  install?: Install;
  /** The arguments with which it prints its version. */
  check: string[];
  /** The first is its main one. */
  folders: ConfigFolder[];
  /** Its own credentials, which it keeps. A last `*` stands for any ending. */
  variables: string[];
  hosts: string[];
  /** Each may hold the URL of another server for its model. */
  baseUrlVariables: string[];
  off: Partial<Record<"daemon" | "sandbox" | "updates" | "telemetry", Switch>>;
  /** Turns its confirmations off. */
  yolo: Switch;
  /** Where it wants a subcommand first: those that options follow, and those that start no session and get none. */
  subcommands?: { sessions?: string[]; others?: string[] };
  /** How it takes JSON settings for one run: as the value of an option or a variable, or in a file that this names. */
  overlay?: { option?: string; variable?: string; isFile?: boolean };
  /** The option that adds to its instructions, what its value starts with, and a setting that it would replace. */
  instructions?: { option: string; prefix?: string; replaces?: string };
  /** Where it notes that a folder is trusted, with `*` for the folder, and how it is told so for one run. */
  trust?: { file: string; key: string[]; value: string | boolean; isExact?: boolean; grant?: Switch };
  /** The agent whose kind of pre-command hook it has. */
  guard?: GuardStyle;
  /** By name in the home, like all its files. */
  promptFile: string;
  /** What people edit, besides the prompt. */
  editable: Record<string, FileKind>;
  /** The settings with which every profile starts, by file. */
  starters: Record<string, Json>;
  /** Folders of the user's own commands, skills and hooks, with which a default profile starts. */
  extras: string[];
  logins: string[];
  /** Its folders are "code" where this says nothing. */
  userFiles: Roles;
  /** In any folder of a project. */
  projectFiles: Roles;
  /** Where it loads a project's .env: the variables there that steer it. A last `*` stands for any ending. */
  dotenvKeys: string[];
  /** With dots between the keys of a nested setting. */
  harmlessSettings: string[];
  codeKeys: string[];
  /** How a text starts that makes a "state" file run code, under whatever key. */
  codeValues: string[];
  /** Settings that name other projects or hold other services' keys, and so stay out of a default profile. */
  privateSettings: string[];
}

/** What a recipe's file holds. */
export type Recipe = Partial<Omit<Agent, "name">> & Pick<Agent, "folders"> & { format?: number; providers?: string[] };
