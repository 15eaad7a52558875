import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import {
  OPTIONS,
  openProfile,
  type Profile,
  type ProfileFile,
  profileFiles,
  readProfileFile,
  writeProfileFile,
} from "@paddock/agents";
import { type ExitStatus, Failure, notice, OWN_FAILURE, report, runChild } from "@paddock/cli";
import { settleShared } from "@paddock/planted";
import { readHost } from "../host.ts";
import { tellSetAside } from "../tell-set-aside.ts";
import { checkOptions } from "./check-options.ts";

/** By name, by last name or by kind. With none, the prompt, the settings and the options. */
function chosenFiles(profile: Profile, wanted: string[]): ProfileFile[] {
  const all = profileFiles(profile);
  if (wanted.length === 0) {
    const mainSettings = all.find(({ kind }) => kind === "settings");
    return all.filter(
      (file) =>
        file === mainSettings || ["prompt", "options"].includes(file.kind) || (file.exists && file.kind !== "mcp"),
    );
  }
  const found = wanted.map((word) => {
    const file = all.find(({ name, kind }) =>
      [name, basename(name), kind].some((one) => one.toLowerCase() === word.toLowerCase()),
    );
    if (file) return file;
    throw new Failure(
      word,
      "is not a file of this profile",
      `choose from: ${all.map(({ name }) => basename(name)).join(", ")}`,
    );
  });
  return [...new Set(found)];
}

/** Saves one edited copy. False, after saying why, where it cannot be. */
function save(profile: Profile, name: string, before: string | undefined, copy: string): boolean {
  try {
    if (!existsSync(copy) || readFileSync(copy, "utf8") === (before ?? "")) return true;
    if (readProfileFile(profile, name) !== before) throw new Failure(name, "was changed while you edited it");
    if (name === OPTIONS) checkOptions(copy);
    writeProfileFile(profile, name, readFileSync(copy));
    return true;
  } catch (error) {
    report(error);
    notice(`it is not saved; your version is in ${copy}`);
    return false;
  }
}

/** The editor gets copies, in a folder that no sandbox can reach, so that it neither follows a link nor finds a setting of its own there. */
export async function editProfile(name: string, wanted: string[]): Promise<ExitStatus> {
  const profile = openProfile(name);
  // All of a saved file counts as the user's, so it must not hold what a run has planted so far.
  if (!tellSetAside(await settleShared(readHost().state, profile.home))) return OWN_FAILURE;
  const files = chosenFiles(profile, wanted).map((file) => ({
    name: file.name,
    before: readProfileFile(profile, file.name),
  }));
  const folder = mkdtempSync(join(profile.path, "editing-"));
  const copies = files.map((file, at) => {
    const isTaken = files.slice(0, at).some((other) => basename(other.name) === basename(file.name));
    return { ...file, copy: join(folder, (isTaken ? `${at}-` : "") + basename(file.name)) };
  });
  for (const { copy, before } of copies) writeFileSync(copy, before ?? "", { mode: 0o600 });
  const editor = process.env.VISUAL || process.env.EDITOR || "vi";
  // As for git, the variable is a piece of a shell command.
  const ending = await runChild(["/bin/sh", "-c", `${editor} "$@"`, "sh", ...copies.map(({ copy }) => copy)], {
    cwd: folder,
  });
  const isDone = "code" in ending && ending.code === 0;
  const isTouched = copies.some(
    ({ copy, before }) => existsSync(copy) && readFileSync(copy, "utf8") !== (before ?? ""),
  );
  const isSaved = isDone
    ? !copies.map(({ name, before, copy }) => save(profile, name, before, copy)).includes(false)
    : !isTouched;
  if (isSaved) rmSync(folder, { recursive: true, force: true });
  if (isDone) return isSaved ? 0 : OWN_FAILURE;
  throw new Failure(
    editor,
    "failed, so nothing is saved",
    isTouched ? `your versions are in ${folder}` : "set EDITOR to your editor",
  );
}
