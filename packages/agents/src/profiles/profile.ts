import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, shellWord, t } from "@paddock/cli";
import {
  Folder,
  MISSING,
  removeTree,
  resolveLinks,
  temporaryName,
  tryLock,
  unless,
  userPath,
  waitForLock,
} from "@paddock/sys";
import { readState } from "@paddock/tree";
import type { Agent } from "../agent.ts";

export const PROFILE_FORMAT = 1;
export const RECORD = "profile.json";
export const OPTIONS = "confine.yaml";
export const HOME = "home";
export const EDITS = "edits";

/** What profile.json holds. */
export interface ProfileRecord {
  agent: string;
  preset?: string;
  /** In ISO 8601. */
  created: string;
}

/** Its paths have no link in them. */
export interface Profile extends ProfileRecord {
  name: string;
  path: string;
  /** The agent's files, under the names that they have in a home. This alone is open to a sandbox. */
  home: string;
  /** The file of its confine options. */
  options: string;
}

/** Not among the user's settings, which are often kept in git, because profiles hold logins. */
export const profilesFolder = (): string => resolveLinks(userPath("DATA", "confine", "profiles")).path;

/** Small letters only, since some file systems would take two spellings for one. */
export const PLAIN_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export function profileName(typed: string): string {
  const name = typed.trim().toLowerCase();
  if (PLAIN_NAME.test(name)) return name;
  throw new Failure(shellWord(typed), t`is not a name for a profile`, t`use up to 64 Latin letters, digits, - and _`);
}

/** Where a profile is, or would be. */
export function profilePaths(typed: string): Omit<Profile, keyof ProfileRecord> {
  const name = profileName(typed);
  const path = join(profilesFolder(), name);
  return { name, path, home: join(path, HOME), options: join(path, OPTIONS) };
}

/** Holds copies of what the user saves while the profile with this home is in use. */
export const editsOf = (home: string): string => join(dirname(home), EDITS);

export const optionsFileOf = (name: string): string => profilePaths(name).options;

export function findProfile(name: string): Profile | undefined {
  const paths = profilePaths(name);
  if (!existsSync(paths.path)) return undefined;
  const [link] = resolveLinks(paths.home).links;
  if (link)
    throw new Failure(link.path, t`is a link, and a profile has to be a folder`, t`move the folder itself there`);
  const record = Folder.with(paths.path, (folder) => readState<ProfileRecord>(folder, RECORD, PROFILE_FORMAT));
  if (typeof record?.agent !== "string") throw new Failure(join(paths.path, RECORD), t`is missing, or names no agent`);
  const { agent, preset, created } = record;
  return { ...paths, agent, created, ...(typeof preset === "string" && { preset }) };
}

export function openProfile(name: string): Profile {
  const profile = findProfile(name);
  if (profile) return profile;
  const step = t`see \`confine --profiles\`, or make it with \`confine --new-profile ${profileName(name)} AGENT\``;
  throw new Failure(name, t`no such profile`, step);
}

/** Marks a profile as in use, until the returned folder is closed or this process ends. */
export function holdProfile({ path }: Pick<Profile, "path">): Folder {
  const folder = Folder.open(path);
  waitForLock(folder.fd, "shared");
  return folder;
}

export const isInUse = ({ path }: Pick<Profile, "path">): boolean =>
  Folder.with(path, ({ fd }) => !tryLock(fd, "exclusive"));

/** A profile that cannot be read goes to `onDamaged`, so that it hides no other. */
export function listProfiles(onDamaged: (error: unknown) => void = () => {}): (Profile & { isInUse: boolean })[] {
  const names = unless(MISSING, () => readdirSync(profilesFolder())) ?? [];
  return names
    .filter((name) => PLAIN_NAME.test(name))
    .sort()
    .flatMap((name) => {
      try {
        const profile = openProfile(name);
        return { ...profile, isInUse: isInUse(profile) };
      } catch (error) {
        // It may have been removed meanwhile.
        if (existsSync(join(profilesFolder(), name))) onDamaged(error);
        return [];
      }
    });
}

/** Keeps every run out of a profile during `use`. */
export const whileIdle = <T>({ name, path }: Pick<Profile, "name" | "path">, use: () => T): T =>
  Folder.with(path, ({ fd }) => {
    if (!tryLock(fd, "exclusive")) throw new Failure(name, t`is in use`, t`end the runs that use it first`);
    return use();
  });

/** One process at a time. What a killed one left half made or half removed may hold a login, so that goes first. */
export const changeProfiles = <T>(change: (all: Folder) => T): T =>
  Folder.with(profilesFolder(), (all) => {
    waitForLock(all.fd, "exclusive");
    for (const name of all.list("")) if (/^\.paddock-.*\.tmp$/.test(name)) removeTree(all, name);
    return change(all);
  });

/** Removes a profile with its login and history, even a damaged one. */
export function removeProfile(typed: string): void {
  const { name, path } = profilePaths(typed);
  if (!existsSync(path)) openProfile(name);
  changeProfiles((all) => {
    whileIdle({ name, path }, () => {
      const doomed = temporaryName();
      all.rename(name, all, doomed);
      removeTree(all, doomed);
    });
  });
}

/** Makes an agent keep its files in a profile's home, even those that it would otherwise put beside its folder. */
export const profileVariables = ({ folders }: Agent, home: string): Record<string, string> =>
  Object.fromEntries(
    folders.flatMap(({ path, variable, below }) => (variable && !below ? [[variable, join(home, path)]] : [])),
  );
