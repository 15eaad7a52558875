import { Failure, t } from "@paddock/cli";
import { type BytePath, Folder, isFile, isFolder, parentPath, readFile, removeTree, toBytePath } from "@paddock/sys";
import { putVersion } from "@paddock/tree";
import type { FileKind } from "../agent.ts";
import { type Format, formatOf, isStructured } from "../format-of.ts";
import { parseSettings } from "../formats.ts";
import { agentNamed } from "../known.ts";
import { textFile } from "./contents.ts";
import { EDITS, HOME, isInUse, OPTIONS, type Profile } from "./profile.ts";

export interface ProfileFile {
  /** In the profile's home, but for confine.yaml. */
  name: string;
  kind: FileKind | "options";
  format: Format;
  exists: boolean;
}

const MAX_FILE = 16 * 2 ** 20;

const pathIn = (name: string): BytePath => (name === OPTIONS ? name : `${HOME}/${toBytePath(name)}`);

/** The files of a profile that people edit. */
export function profileFiles(profile: Profile): ProfileFile[] {
  const { promptFile, editable } = agentNamed(profile.agent);
  const kinds = Object.entries<ProfileFile["kind"]>({ [promptFile]: "prompt", ...editable, [OPTIONS]: "options" });
  return Folder.with(profile.path, (folder) =>
    kinds.map(([name, kind]) => ({ name, kind, format: formatOf(name), exists: !!folder.stat(pathIn(name)) })),
  );
}

/** A sandbox may have put a link or a FIFO at any step of the way. */
function withFile<T>(profile: Profile, name: string, use: (folder: Folder, path: BytePath) => T): T {
  const names = profileFiles(profile).map((file) => file.name);
  if (!names.includes(name))
    throw new Failure(name, t`is not a file of this profile`, t`choose from: ${names.join(", ")}`);
  return Folder.with(profile.path, (folder) => {
    const path = pathIn(name);
    for (let at = path; at; at = parentPath(at)) {
      const stat = folder.stat(at);
      if (!stat || (at === path ? isFile(stat) : isFolder(stat))) continue;
      throw new Failure(folder.nameOf(at), t`is a link or a special file, which a sandbox may have made`, t`remove it`);
    }
    return use(folder, path);
  });
}

/** Undefined where the file is not there yet. */
export const readProfileFile = (profile: Profile, name: string): string | undefined =>
  withFile(profile, name, (folder, path) => readFile(folder, path, MAX_FILE)?.toString());

/** Refuses settings that the agent could not read. */
export function writeProfileFile(profile: Profile, name: string, text: string | Buffer): void {
  withFile(profile, name, (folder, path) => {
    if (isStructured(name)) parseSettings(name, text);
    // Without the copy, the end of a run would take this change for one that the run has planted.
    if (!isInUse(profile)) removeTree(folder, EDITS);
    else if (name !== OPTIONS) putVersion(folder, `${EDITS}/${toBytePath(name)}`, textFile(text));
    putVersion(folder, path, textFile(text));
  });
}
