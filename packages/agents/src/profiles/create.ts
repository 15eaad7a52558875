import { existsSync, mkdirSync } from "node:fs";
import { basename } from "node:path";
import { Failure, t } from "@paddock/cli";
import { readConfigFile } from "@paddock/config";
import { Folder, hasCode, isFile, makeFolders, removeTree, temporaryName, toBytePath } from "@paddock/sys";
import { bytesVersion, liveVersion, putVersion, walk, wholeBytes, writeState } from "@paddock/tree";
import type { Agent, Json } from "../agent.ts";
import { printSettings, settingsIn } from "../formats.ts";
import { mergeSettings } from "../json.ts";
import { agentNamed, allAgents } from "../known.ts";
import { presetContents } from "../presets/presets.ts";
import { type Contents, textFile } from "./contents.ts";
import {
  changeProfiles,
  HOME,
  OPTIONS,
  openProfile,
  PROFILE_FORMAT,
  type Profile,
  profilePaths,
  profilesFolder,
  RECORD,
  whileIdle,
} from "./profile.ts";

const STARTER = `# The options of confine for this profile, as confine(5) describes them. No sandbox can change this file.
# yolo: true
# net: [agent, npm, github]
# read: [~/notes]
# env: [TZ]
`;

/** Puts the recipe's starting settings under whatever the files say. */
function addStarters({ starters }: Agent, { files, isCopy }: Contents): void {
  for (const [name, starter] of Object.entries(starters)) {
    const file = files.get(toBytePath(name));
    if (file && isCopy) continue;
    const given: Json | undefined = file ? settingsIn(name, wholeBytes(file)) : {};
    if (given) files.set(toBytePath(name), textFile(printSettings(name, mergeSettings(starter, given))));
  }
}

/** Makes a profile, whole or not at all. False where there is one of that name. */
export function startProfile(typed: string, agent: Agent, contents: Contents): boolean {
  const { files, options, preset } = contents;
  const { name, path } = profilePaths(typed);
  if (name !== agent.name && allAgents().some((other) => other.name === name)) {
    throw new Failure(name, t`is the name of that agent's default profile`, t`choose another name`);
  }
  if (existsSync(path)) return false;
  addStarters(agent, contents);
  mkdirSync(profilesFolder(), { recursive: true, mode: 0o700 });
  return changeProfiles((all) => {
    const draft = temporaryName();
    try {
      for (const folder of agent.folders) makeFolders(all, `${draft}/${HOME}/${toBytePath(folder.path)}`, 0o700);
      for (const [file, version] of files) putVersion(all, `${draft}/${HOME}/${file}`, version);
      putVersion(all, `${draft}/${OPTIONS}`, bytesVersion(0o100600, options ?? Buffer.from(STARTER)));
      writeState(all, `${draft}/${RECORD}`, PROFILE_FORMAT, {
        agent: agent.name,
        preset,
        created: new Date().toISOString(),
      });
      all.rename(draft, all, basename(path));
      return true;
    } catch (error) {
      removeTree(all, draft);
      if (hasCode(error, "ENOTEMPTY", "EEXIST")) return false;
      throw error;
    }
  });
}

function opened(name: string, isMade: boolean): Profile {
  if (isMade) return openProfile(name);
  throw new Failure(name, t`there is a profile of this name already`, t`choose another name, or remove that one`);
}

export function createProfile(name: string, agentName: string, preset = "blank"): Profile {
  const agent = agentNamed(agentName);
  return opened(name, startProfile(name, agent, presetContents(preset, agent)));
}

function copyOf(source: Profile, to: string): Profile {
  const agent = agentNamed(source.agent);
  return Folder.with(source.home, (home) => {
    const files: Contents["files"] = new Map();
    for (const name of [agent.promptFile, ...Object.keys(agent.editable), ...agent.extras]) {
      if (agent.logins.includes(name)) continue;
      for (const [path, stat] of walk(home, { from: toBytePath(name) }).tree) {
        if (isFile(stat)) files.set(path, liveVersion(home, path, stat));
      }
    }
    // An agent's notes on its account and its projects lie among the settings there.
    for (const name of agent.userFiles.state ?? []) {
      const file = files.get(toBytePath(name));
      const state = Object.entries((file && settingsIn(name, wholeBytes(file))) ?? {});
      const kept = Object.fromEntries(state.filter(([key]) => agent.codeKeys.includes(key)));
      if (file) files.set(toBytePath(name), textFile(printSettings(name, kept)));
    }
    return opened(
      to,
      startProfile(to, agent, { files, options: readConfigFile(source.options), preset: source.preset, isCopy: true }),
    );
  });
}

/** A new profile with the options, settings, prompt, hooks and MCP servers of another, but not its login or history. */
export function copyProfile(from: string, to: string): Profile {
  const source = openProfile(from);
  // What a run has planted is not set aside until it ends, and in a copy it never would be.
  return whileIdle(source, () => copyOf(source, to));
}
