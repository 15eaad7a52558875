import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Failure, t } from "@paddock/cli";
import { readConfigFile, suggestion } from "@paddock/config";
import { Folder, isFolder, MISSING, toBytePath, unless } from "@paddock/sys";
import { bytesVersion, refuseUnreadable, walk } from "@paddock/tree";
import type { Agent } from "../agent.ts";
import { printSettings } from "../formats.ts";
import { ownFolder } from "../known.ts";
import { type Contents, textFile } from "../profiles/contents.ts";
import { OPTIONS } from "../profiles/profile.ts";
import { BUILT_IN_PRESETS, type BuiltInPreset } from "./built-in.ts";
import { PERMISSION_FILES } from "./permissions.ts";

export interface Preset {
  name: string;
  about: string;
  /** Whether it is the user's. Such a one takes the place of a built-in one of its name. */
  isOwn: boolean;
}

/** The folders of the user's presets, by name. */
function ownPresets(): Map<string, string> {
  const folder = ownFolder("presets");
  const names = unless(MISSING, () => readdirSync(folder)) ?? [];
  const folders = names.filter((name) => !name.startsWith(".") && existsSync(`${folder}/${name}/`));
  return new Map(folders.map((name) => [name.toLowerCase(), join(folder, name)]));
}

export function listPresets(): Preset[] {
  const all = new Map(
    Object.entries(BUILT_IN_PRESETS).map(([name, { about }]) => [name, { name, about, isOwn: false }]),
  );
  for (const [name, folder] of ownPresets()) {
    const [about = ""] = (readConfigFile(join(folder, "about.txt"))?.toString() ?? "").trim().split(/\r?\n/);
    all.set(name, { name, about, isOwn: true });
  }
  return [...all.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function builtInContents({ prompt, permissions }: BuiltInPreset, agent: Agent): Contents {
  const all = { [agent.promptFile]: prompt, ...(permissions && PERMISSION_FILES[agent.name]?.(permissions)) };
  const files = Object.entries(all).map(
    ([name, file]) =>
      [toBytePath(name), textFile(typeof file === "string" ? file : printSettings(name, file))] as const,
  );
  return { files: new Map(files) };
}

function ownContents(path: string, agent: Agent): Contents {
  const files = new Map([[toBytePath(agent.promptFile), textFile(readConfigFile(join(path, "prompt.md")) ?? "")]]);
  if (existsSync(join(path, agent.name))) {
    Folder.with(join(path, agent.name), (folder) => {
      const { tree, skipped } = walk(folder);
      refuseUnreadable(folder.path, skipped);
      for (const [name, stat] of tree) {
        if (isFolder(stat)) continue;
        // People link these to a dotfiles folder, which a sandbox does not see.
        const file = folder.nameOf(name);
        const found = statSync(file, { throwIfNoEntry: false });
        if (!found?.isFile()) throw new Failure(file, t`is not a file`);
        files.set(name, bytesVersion(0o100600 | (found.mode & 0o100), readFileSync(file)));
      }
    });
  }
  return { files, options: readConfigFile(join(path, OPTIONS)) };
}

/** What a preset puts in a new profile for an agent. */
export function presetContents(typed: string, agent: Agent): Contents {
  const preset = typed.trim().toLowerCase();
  const own = ownPresets().get(preset);
  const builtIn = Object.hasOwn(BUILT_IN_PRESETS, preset) && BUILT_IN_PRESETS[preset];
  if (own) return { ...ownContents(own, agent), preset };
  if (builtIn) return { ...builtInContents(builtIn, agent), preset };
  throw new Failure(
    typed,
    t`no such preset`,
    suggestion(
      typed,
      listPresets().map(({ name }) => name),
    ),
  );
}
