import { existsSync } from "node:fs";
import { emptyScan, linkedOutside, type Scan, scanFolder, type Target } from "@paddock/planted";
import { type BytePath, Folder, isFile, type Stat } from "@paddock/sys";
import { isNamedLikeSecret, type Remembered, secretsAmong } from "./secret-files.ts";

/** What a writable folder holds that the command must not have with it. */
export interface Inspection {
  target: Target;
  scan: Scan;
  secrets: Remembered;
  /** Files that are hard links to outside the folder. */
  linked: Map<BytePath, Stat>;
}

/**
 * Looks through a target. Secrets count only in `secretsIn`, since the user names any other folder for what it holds.
 * A fork that `isFresh` has just been made, and so holds no hard link.
 */
export function inspect(target: Target, secretsIn: string | undefined, state: string, isFresh: boolean): Inspection {
  if (!target.isFolder || !existsSync(target.path))
    return { target, scan: emptyScan(), secrets: [], linked: new Map() };
  return Folder.with(target.path, (root) => {
    const named = new Map<BytePath, Stat>();
    const shared = new Map<BytePath, Stat>();
    const hasSecrets = target.path === secretsIn;
    const onFile = (path: BytePath, stat: Stat) => {
      if (!isFile(stat)) return;
      if (stat.links > 1) shared.set(path, stat);
      if (hasSecrets && isNamedLikeSecret(path)) named.set(path, stat);
    };
    const scan = scanFolder(root, isFresh ? {} : { onFile });
    return { target, scan, secrets: secretsAmong(root, named, state), linked: linkedOutside(shared) };
  });
}
