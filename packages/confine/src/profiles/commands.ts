import { existsSync } from "node:fs";
import { createProfile, isInUse, listPresets, listProfiles, profilePaths } from "@paddock/agents";
import {
  agrees,
  allowOperands,
  canAsk,
  columns,
  type ExitStatus,
  Failure,
  notice,
  OWN_FAILURE,
  print,
  report,
  toJson,
  UsageError,
} from "@paddock/cli";
import { removeProfileAndHomes } from "./homes.ts";

export { editProfile } from "./edit.ts";

export function showProfiles(isJson: boolean): ExitStatus {
  const damaged: unknown[] = [];
  const profiles = listProfiles((error) => damaged.push(error));
  const rows = profiles.map(({ name, agent, preset, isInUse, path }) => [
    name,
    agent,
    preset ?? "-",
    isInUse ? "in use" : "idle",
    path,
  ]);
  if (isJson) print(toJson(profiles));
  else if (rows.length > 0) print(columns([["NAME", "AGENT", "PRESET", "STATE", "FOLDER"], ...rows]));
  else if (damaged.length === 0)
    notice("there are no profiles yet", "make one with `confine --new-profile NAME AGENT`");
  for (const error of damaged) report(error);
  return damaged.length > 0 ? OWN_FAILURE : 0;
}

export function showPresets(isJson: boolean): ExitStatus {
  const presets = listPresets();
  print(
    isJson
      ? toJson(presets)
      : columns(presets.map(({ name, about, isOwn }) => [name, isOwn ? "yours" : "built in", about])),
  );
  return 0;
}

export function newProfile(name: string, option: string | undefined, operands: string[]): ExitStatus {
  // Options end at the first operand, but here no command follows that could mean this one.
  const [agent, ...rest] = operands.flatMap((word) => word.split(/(?<=^--preset)=/));
  const preset = option ?? (rest[0] === "--preset" && rest.length > 1 ? rest.splice(0, 2)[1] : undefined);
  allowOperands(rest, 0);
  if (agent === undefined)
    throw new UsageError(
      "--new-profile",
      "needs an agent after the name",
      `for example: confine --new-profile ${profilePaths(name).name} claude`,
    );
  const profile = createProfile(name, agent, preset);
  print(`${profile.path}\n`);
  notice(`run it with \`confine -p ${profile.name}\`, and change it with \`confine --edit-profile ${profile.name}\``);
  return 0;
}

export async function rmProfile(typed: string, isForced: boolean, state: string): Promise<ExitStatus> {
  const { name, path } = profilePaths(typed);
  // Nobody is asked about what cannot be removed anyway.
  if (!isForced && existsSync(path) && !isInUse({ path })) {
    if (!canAsk()) throw new Failure(name, "would be removed with its login and history", "confirm that with --force");
    if (!(await agrees(`Remove the profile ${name}, with its login and history?`)))
      throw new Failure(name, "was not removed");
  }
  removeProfileAndHomes(name, state);
  return 0;
}
