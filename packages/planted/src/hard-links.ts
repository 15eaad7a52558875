import { fchmodSync } from "node:fs";
import {
  type BytePath,
  type Folder,
  isMac,
  replaceFile,
  type Stat,
  setOpenTime,
  shareBlocks,
  withFd,
} from "@paddock/sys";
import { isRegenerated, pour } from "@paddock/tree";

/** Those of some files with several names that also have a name which is not among them. */
export function linkedOutside(files: ReadonlyMap<BytePath, Stat>): Map<BytePath, Stat> {
  const names = new Map<string, number>();
  const keyOf = ({ device, inode }: Stat) => `${device}:${inode}`;
  for (const stat of files.values()) names.set(keyOf(stat), (names.get(keyOf(stat)) ?? 0) + 1);
  return new Map([...files].filter(([, stat]) => (names.get(keyOf(stat)) ?? 0) < stat.links));
}

/** Whether a tool linked this file only to save space, as pnpm, uv, `git clone` and fsfork do. */
export const isLinkedForSpace = (path: BytePath): boolean =>
  /(^|\/)([0-9a-f]{2}\/[0-9a-f]{38,64}|pack\/[^/]+\.(pack|idx|rev|bitmap|promisor|mtimes)|objects\/info\/.+)$/.test(
    path,
  ) || path.split("/").slice(0, -1).some(isRegenerated);

/** Replaces one name of a file by a copy, so that nothing written there reaches its other names. */
export function separate(root: Folder, path: BytePath, stat: Stat): void {
  const source = root.openFile(path);
  withFd(source.fd, (from) =>
    replaceFile(root, path, (to) => {
      if (isMac || !shareBlocks(from, to)) pour(from, source.stat, { to });
      fchmodSync(to, stat.mode & 0o777);
      setOpenTime(to, stat);
    }),
  );
}
