// A fork beside its source is found by looking there. One that was put elsewhere is found through a link.
import { mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { DENIED, MISSING, uniqueName, unless, userPath } from "@paddock/sys";

const registry = (): string => userPath("STATE", "fsfork", "elsewhere");

function links(): [link: string, forkPath: string][] {
  const names = unless([...MISSING, ...DENIED], () => readdirSync(registry())) ?? [];
  return names.flatMap((name) => {
    const target = unless(["ENOENT", "EINVAL"], () => readlinkSync(join(registry(), name)));
    return target ? [[join(registry(), name), target] as [string, string]] : [];
  });
}

export const forksElsewhere = (): string[] => links().map(([, forkPath]) => forkPath);

export function rememberElsewhere(forkPath: string): void {
  // The fork works without this; it is only not listed.
  unless([...DENIED, "EROFS"], () => {
    mkdirSync(registry(), { recursive: true, mode: 0o700 });
    symlinkSync(forkPath, join(registry(), uniqueName()));
  });
}

export function forgetElsewhere(forkPath: string): void {
  for (const [link, target] of links()) if (target === forkPath) rmSync(link, { force: true });
}
