import { deepStrictEqual } from "node:assert";
import { chmodSync, existsSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Failure, nearPath, t, toFailure } from "@paddock/cli";
import { readConfigFile } from "@paddock/config";
import { withLock, writePrivately } from "@paddock/machines";
import { isWithin, resolveLinks } from "@paddock/sys";
import type { Context } from "../context.ts";
import { forbiddenSources } from "./mount-hazards.ts";
import { defaultTarget } from "./normalise.ts";
import { parseConfig } from "./parse.ts";
import type { MountEntry } from "./schema.ts";
import { withMount, withoutMount } from "./splice.ts";
import type { Config, Mount } from "./types.ts";

/** Puts a config in place, and returns where the one before is kept, if there was one. */
export function saveConfig(path: string, text: string): string | undefined {
  // A link into a repository of dotfiles stays a link.
  const file = resolveLinks(path).path;
  const old = readConfigFile(file);
  if (!old) return void writePrivately(file, text);
  const { mode } = statSync(file);
  const stem = `${path}.${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}`;
  let copy = `${stem}.bak`;
  for (let number = 2; existsSync(copy); number++) copy = `${stem}-${number}.bak`;
  writePrivately(copy, old);
  writePrivately(file, text);
  chmodSync(file, mode & 0o777);
  return copy;
}

interface Edit {
  text: string;
  mount: Mount;
}

const textAt = (path: string): string => readConfigFile(path)?.toString() ?? "";

/** An anchor or an unusual layout can make an edit reach further than it should. */
function unsafeEdit(path: string): Failure {
  const problem = t`its list of mounts is written in a way that vmctl cannot edit safely`;
  return new Failure(nearPath(path), problem, t`make the change in an editor`);
}

/** Two projects in different places often have one name. */
function withFreeTarget(entry: MountEntry, { mounts, vms }: Config): MountEntry {
  const targets = mounts.filter(({ vm }) => vm === (entry.vm ?? vms[0]?.name)).map(({ target }) => target);
  const usual = defaultTarget(entry.source);
  let target = usual;
  for (let number = 2; targets.some((taken) => isWithin(taken, target)); number++) target = `${usual}-${number}`;
  return target === usual ? entry : { ...entry, target };
}

/** What adding an entry would give. Fails where the config would not take it. */
export function planAddition(path: string, entry: MountEntry): Edit {
  const old = textAt(path);
  const before = parseConfig(old, path);
  // Otherwise a mount that lies in this folder would be blamed.
  const forbidden = forbiddenSources(before)(entry.source);
  if (forbidden) throw new Failure(entry.source, forbidden, t`mount a project's folder instead`);
  const text = withMount(old, { ...withFreeTarget(entry, before), backup_clean_method: "thin", ...entry });
  let after: Config;
  try {
    after = parseConfig(text, path);
  } catch (error) {
    // The line that it names is in no file.
    const { subject, problem, nextStep } = toFailure(error);
    const key = /mounts\[\d+\]\.(?!source)(\w+)[^:]*$/.exec(subject)?.[1];
    throw new Failure([entry.source, key].filter(Boolean).join(": "), problem, nextStep);
  }
  if (!isDeepStrictEqual(before, { ...after, mounts: after.mounts.slice(0, -1) })) throw unsafeEdit(path);
  return { text, mount: after.mounts.at(-1) as Mount };
}

export function planRemoval(path: string, mount: Mount): Edit {
  const old = textAt(path);
  const before = parseConfig(old, path);
  const at = before.mounts.findIndex(({ source, vm }) => source === mount.source && vm === mount.vm);
  if (at < 0) throw new Failure(nearPath(mount.source), t`not a mount of the config`);
  try {
    const text = withoutMount(old, at);
    deepStrictEqual(parseConfig(text, path), { ...before, mounts: before.mounts.toSpliced(at, 1) });
    return { text, mount };
  } catch {
    throw unsafeEdit(path);
  }
}

/** The plan is made under the lock, so that no other vmctl's edit is lost. */
const carryOut = (context: Context, plan: () => Edit): Promise<Mount> =>
  withLock("config", async () => {
    const { text, mount } = plan();
    const copy = saveConfig(context.configPath, text);
    if (copy) context.watcher.remark(t`changed ${nearPath(context.configPath)}; the one before is ${nearPath(copy)}`);
    context.forgetConfig();
    return mount;
  });

/** Asks nothing and mounts nothing. `entry.source` is absolute. */
export const addMount = (context: Context, entry: MountEntry): Promise<Mount> =>
  carryOut(context, () => planAddition(context.configPath, entry));

export const removeMount = (context: Context, mount: Mount): Promise<Mount> =>
  carryOut(context, () => planRemoval(context.configPath, mount));
