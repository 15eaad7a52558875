import { existsSync, openSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { profilePaths, removeProfile, whileIdle } from "@paddock/agents";
import { baseOf, forkPathsOf, homeOf, isForkOf } from "@paddock/forks";
import { Folder, MISSING, readProjectRecord, removeTree, toBytePath, unless, withFd } from "@paddock/sys";
import { homeInPlace } from "../workplace.ts";

/** Removes the homes that a profile's runs had, in each project that confine has worked on and in its forks. */
function removeHomesOf(profile: string, state: string): void {
  const records = join(state, "projects");
  for (const key of unless(MISSING, () => readdirSync(records)) ?? []) {
    const source = withFd(openSync(join(records, key), "r"), readProjectRecord)?.path;
    if (!source) continue;
    const forks = forkPathsOf(source).map((path) => ({ path, home: homeOf({ base: baseOf(path) }) }));
    const homes = [
      homeInPlace(state, source),
      ...forks
        .filter(({ path, home }) => existsSync(`${home}.${profile}`) && isForkOf(source, path))
        .map(({ home }) => home),
    ];
    for (const path of homes.map((home) => `${home}.${profile}`).filter((path) => existsSync(path))) {
      Folder.with(dirname(path), (parent) => removeTree(parent, toBytePath(basename(path))));
    }
  }
}

/** A later profile of the same name would inherit any home that was left. */
export function removeProfileAndHomes(typed: string, state: string): void {
  const { name, path } = profilePaths(typed);
  if (existsSync(path)) whileIdle({ name, path }, () => removeHomesOf(name, state));
  removeProfile(name);
}
