import { homedir } from "node:os";
import { dirname } from "node:path";
import { t } from "@paddock/cli";
import { GUEST_HOME } from "@paddock/machines";
import { isWithin, resolveLinks, userPath } from "@paddock/sys";
import { fullPath } from "./locate.ts";
import type { Written } from "./schema.ts";
import type { Config, Mount } from "./types.ts";

export interface Hazard {
  key: "source" | "target" | "backup";
  problem: string;
  nextStep?: string;
}

/** Where a path leads, and the links on the way: whoever can change one of them chooses what it means. */
function wayTo(path: string): string[] {
  const resolved = resolveLinks(path);
  return [resolved.path, ...resolved.links.map((link) => link.path)];
}

const overlap = (one: string, other: string): boolean => isWithin(one, other) || isWithin(other, one);

/** The function that says why a folder must not be mounted, whatever else is. */
export function forbiddenSources({ path, global }: Config): (source: string) => string | undefined {
  const home = resolveLinks(homedir()).path;
  const settings = ["vmctl", "confine", "paddock"].map((name) => userPath("CONFIG", name));
  const state = (["STATE", "CACHE", "DATA"] as const).flatMap((kind) => [
    userPath(kind, "vmctl"),
    userPath(kind, "confine"),
  ]);
  const folders = [...settings, ...state, global.sshKeysFolder];
  const own = [path, ...folders].flatMap((place) => (place ? wayTo(place) : []));
  return (source) => {
    if (source === "/") return t`the guest would have the whole file system`;
    if (isWithin(home, source)) return t`the guest would have your whole home folder`;
    const reached = own.find((place) => overlap(place, source));
    return reached && t`the guest would reach ${reached}, where vmctl and confine keep their settings, keys or state`;
  };
}

function clash(mount: Mount, earlier: Mount): Hazard | undefined {
  const { source, target, vm, backup } = earlier;
  if (mount.vm === vm && mount.source === source) {
    return { key: "source", problem: t`${source} is already a mount of ${vm}` };
  }
  if (mount.vm === vm && overlap(mount.target, target)) {
    const problem = t`${mount.target} overlaps ${target}, where ${source} is mounted`;
    return { key: "target", problem, nextStep: t`give it a target of its own` };
  }
  if (mount.backup === backup && mount.source !== source) {
    return { key: "backup", problem: t`${backup} already keeps the snapshots of ${source}` };
  }
  return undefined;
}

/** For each mount, what is wrong with it, if anything. */
export function mountHazards(config: Config, written: Written): (Hazard | undefined)[] {
  const whyForbidden = forbiddenSources(config);
  const writable = config.mounts.filter(({ isReadOnly }) => !isReadOnly).map(({ source }) => source);
  const writableAround = (paths: string[]) => writable.find((source) => paths.some((path) => isWithin(path, source)));
  const wayOf = (typed: string) => wayTo(fullPath(typed, dirname(config.path)));

  return config.mounts.map((mount, at): Hazard | undefined => {
    const { source, backup = mount.backup } = written.mounts[at] as Written["mounts"][number];
    const forbidden = whyForbidden(mount.source);
    if (forbidden) return { key: "source", problem: forbidden, nextStep: t`mount a project's folder instead` };
    const outer = writableAround(wayOf(source).map(dirname));
    if (outer) {
      const problem = t`${source} is inside the writable mount ${outer}, whose guest could make it a link to any folder`;
      return { key: "source", problem, nextStep: t`keep one of the two mounts` };
    }
    if (isWithin(GUEST_HOME, mount.target)) {
      return { key: "target", problem: t`it would hide the guest's home folder` };
    }
    const holder = writableAround(wayOf(backup)) ?? writable.find((folder) => isWithin(folder, mount.backup));
    if (holder) {
      const problem = t`the store ${mount.backup} overlaps the writable mount ${holder}, whose guest could destroy it`;
      return { key: "backup", problem, nextStep: t`keep the snapshots outside every writable mount` };
    }
    return config.mounts.slice(0, at).reduce<Hazard | undefined>((found, one) => found ?? clash(mount, one), undefined);
  });
}
