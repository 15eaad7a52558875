import { Failure, nearPath, shellWord, t, UsageError } from "@paddock/cli";
import { isWithin, resolveLinks } from "@paddock/sys";
import { fullPath } from "../config/locate.ts";
import type { Mount } from "../config/types.ts";
import type { Context } from "../context.ts";

/** `[--vm VM] [PATH | --all]` */
export interface MountChoice {
  path: string | undefined;
  vm?: string | undefined;
  isAll?: boolean;
}

export const typedFolder = (typed: string): string => resolveLinks(fullPath(typed, process.cwd())).path;

/** Without a path it is the mount around here, or the only one, or the one that the user picks. */
export async function chooseAmong<M extends Pick<Mount, "source" | "vm">>(
  context: Context,
  mounts: readonly M[],
  { path, vm, isAll }: MountChoice,
): Promise<M[]> {
  if (isAll && path !== undefined) throw new UsageError("--all", t`does not go with ${path}`);
  if (vm !== undefined) await context.vm(vm);
  const known = mounts.filter((mount) => (vm ?? mount.vm) === mount.vm);
  if (isAll) return known;
  const folder = typedFolder(path ?? ".");
  const near = known.filter(({ source }) => (path === undefined ? isWithin(folder, source) : folder === source));
  const candidates = path === undefined && near.length === 0 ? known : near;
  if (candidates.length === 0) {
    const nextStep = t`add it with \`vmctl addmount ${shellWord(nearPath(folder))}\``;
    throw new Failure(nearPath(folder), t`not a mount of the config`, nextStep);
  }
  const choices = candidates.map((mount, at) => ({ value: String(at), label: mount.source, hint: mount.vm }));
  const isOneFolder = candidates.every(({ source }) => source === candidates[0]?.source);
  const instead = isOneFolder ? t`name its VM with --vm` : t`name its folder`;
  return [candidates[Number(await context.ask.pick(t`Which mount?`, choices, instead))] as M];
}

export const chooseMounts = async (context: Context, choice: MountChoice): Promise<Mount[]> =>
  chooseAmong(context, (await context.config()).mounts, choice);
