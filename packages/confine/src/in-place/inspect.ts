import { existsSync } from "node:fs";
import { emptyScan, linkedOutside, type Scan, scanEachFile, scanFolder, type Target } from "@paddock/planted";
import { type BytePath, Folder, isFile, type Stat } from "@paddock/sys";
import type { Plan } from "../plan.ts";
import { isNamedLikeSecret, type Remembered, secretsAmong } from "./secret-files.ts";

/** What a writable folder holds that the command must not have with it. */
export interface Inspection {
  target: Target;
  scan: Scan;
  secrets: Remembered;
  /** Files that are hard links to outside the folder. */
  linked: Map<BytePath, Stat>;
}

/** Looks through a target. Secrets count only in place, since the user names any other folder for what it holds. */
export function inspect(target: Target, { place, listing }: Plan, state: string): Inspection {
  if (!target.isFolder || !existsSync(target.path))
    return { target, scan: emptyScan(), secrets: [], linked: new Map() };
  return Folder.with(target.path, (root) => {
    const named = new Map<BytePath, Stat>();
    const shared = new Map<BytePath, Stat>();
    const isWork = target.path === place.folder;
    const hasSecrets = isWork && !place.isFork;
    function note(path: BytePath, stat: Stat): boolean {
      const isNamed = hasSecrets && isNamedLikeSecret(path);
      if (stat.links > 1) shared.set(path, stat);
      if (isNamed) named.set(path, stat);
      return isNamed || stat.links > 1;
    }
    // A fork that has just been made holds no hard link.
    const scan = !isWork
      ? scanFolder(root, { onEntry: (path, stat) => isFile(stat) && note(path, stat) })
      : place.isFresh
        ? scanFolder(root)
        : scanEachFile(root, listing, note);
    return { target, scan, secrets: secretsAmong(root, named, state), linked: linkedOutside(shared) };
  });
}
