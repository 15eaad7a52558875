/**
 * What a file, or all below a folder, is to an agent's next start:
 * - "code": it may run, or steer what runs.
 * - "settings": a JSON object, which is code but for the agent's `harmlessSettings`.
 * - "state": a JSON object, which is data but for the agent's `codeKeys`, at any depth.
 * - "scratch": code that the agent writes for one session, and does not miss afterwards.
 * - "data": it never runs.
 */
export type Role = "code" | "settings" | "state" | "scratch" | "data";

/** By relative path. Of the paths that hold a file, the deepest decides. */
export type Roles = Readonly<Record<string, Role>>;

export interface Agent {
  /** The name of its program. */
  name: string;
  /** Its folder in the user's home. */
  configFolder: string;
  /** The variable that moves that folder. */
  configVariable: string;
  /** Its own credentials, which it keeps. A last `*` stands for any ending. */
  variables: readonly string[];
  /** What it is told when confined: not to update itself, nor to hand work to a daemon. */
  env: Readonly<Record<string, string>>;
  /** The option that adds to its instructions, and what its value starts with. */
  prompt: { option: string; prefix: string };
  /** In its config folder, where "" is the folder itself, and `~/` starts a name in the home. */
  userFiles: Roles;
  /** In any folder of a project. */
  projectFiles: Roles;
  harmlessSettings: readonly string[];
  codeKeys: readonly string[];
}

/** Gives one role to each of some names that white space divides. */
export const each = (role: Role, names: string): Roles =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, role]));
