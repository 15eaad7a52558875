import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Agent, CLAUDE_STATE, claudeStateFor, homeNamesOf, parseObject } from "@paddock/agents";
import { isMac } from "@paddock/sys";
import type { Grant } from "../grants.ts";
import { type Host, nameInHome } from "../host.ts";
import { agentFolders, type ProfilePlace } from "../profiles/start.ts";
import type { Workplace } from "../workplace.ts";
import { type Furnishings, furnish } from "./layout.ts";
import type { Filtered } from "./registries.ts";
import type { ReadUserFile } from "./user-files.ts";

/** The folders of a home in which tools keep what they fetch, and their names in a project's cache. */
export const CACHES: Readonly<Record<string, string>> = {
  ".cache": "xdg",
  ".npm": "npm",
  ".yarn/berry/cache": "yarn",
  ".bun/install/cache": "bun",
  ".cargo/registry": "cargo-registry",
  ".cargo/git": "cargo-git",
  "go/pkg": "go",
  ".m2/repository": "maven",
  ".gradle": "gradle",
  ".nuget/packages": "nuget",
  ...(isMac && { "Library/Caches": "library" }),
};

export interface HomeSources {
  host: Host;
  place: Workplace;
  grants: readonly Grant[];
  agent: Agent | undefined;
  profile: ProfilePlace | undefined;
  /** The project's cache. */
  cache: string;
  toolchains: ReadonlyMap<string, string>;
  settings: ReadonlyMap<string, Filtered>;
  readUserFile: ReadUserFile;
}

/** With its config folder open, Claude Code also needs its state file to know that the user is logged in. */
function addClaudeState(all: Furnishings, { host, place, grants, readUserFile }: HomeSources): void {
  const grantOf = (name: string) => grants.find(({ named }) => nameInHome(host, named) === name);
  const own = grantOf(CLAUDE_STATE);
  if (!grantOf(".claude") || own?.access === "write") return;
  const file = readUserFile(join(host.home, CLAUDE_STATE));
  const user = file && parseObject(file);
  if (!user) return;
  const sources = { user, source: place.source, folder: place.folder, isOpen: own !== undefined };
  furnish(all, CLAUDE_STATE, {
    text: (earlier) => JSON.stringify(claudeStateFor({ ...sources, earlier: (earlier && parseObject(earlier)) ?? {} })),
  });
}

/** What a sandbox's home holds. Of two things that want one place, the profile comes first, then a grant. */
export function chooseFurnishings(from: HomeSources): Furnishings {
  const { host, place, grants, cache } = from;
  const all: Furnishings = new Map();
  if (from.agent && from.profile) {
    for (const name of homeNamesOf(from.agent)) furnish(all, name, { link: join(from.profile.home, name) });
  }
  addClaudeState(all, from);
  // A variable such as XDG_CONFIG_HOME is dropped, so what it has moved is looked for under its usual name.
  for (const { folder, named } of grants.length > 0 ? agentFolders(host) : []) {
    const grant = folder.below && grants.find((found) => found.named === named);
    if (grant) furnish(all, folder.path, { link: grant.path });
  }
  for (const { named, path, access, isFolder } of grants.toSorted((a, b) => a.named.length - b.named.length)) {
    const name = nameInHome(host, named);
    if (name) furnish(all, name, { link: path, writesBack: access === "write" && !isFolder });
  }
  for (const [name, { text }] of from.settings) furnish(all, name, { text });
  for (const [name, folder] of Object.entries(CACHES)) furnish(all, name, { link: join(cache, folder) });
  // pnpm would put its store in the project, which is another mount, or link the project's files to the cache's.
  const pnpm = `store-dir=${join(cache, "pnpm")}\npackage-import-method=clone-or-copy\n`;
  furnish(all, isMac ? "Library/Preferences/pnpm/rc" : ".config/pnpm/rc", { text: pnpm });
  for (const [name, link] of from.toolchains) furnish(all, name, { link });
  const folderName = nameInHome(host, place.folder);
  if (folderName) furnish(all, folderName, { link: place.folder });
  if (grants.some(({ named, path }) => nameInHome(host, named) === "" || nameInHome(host, path) === "")) {
    for (const name of readdirSync(host.realHome)) furnish(all, name, { link: join(host.realHome, name) });
  }
  // Without one, zsh starts by asking how to set it up.
  furnish(all, ".zshrc", { text: (earlier) => earlier?.toString() ?? "" });
  return all;
}
