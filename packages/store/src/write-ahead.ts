import type { Progress } from "@paddock/cli";
import { Folder, syncAhead } from "@paddock/sys";

const FEWEST_BYTES = 2 ** 25;
const SHARE_OF_BYTES = 1 / 12;
/** Links and empty files bring no bytes, so time counts too. The pauses grow, which keeps the syncs few. */
const SHORTEST_PAUSE_MS = 250;

/** Keeps the disk busy during a large copy, so that little is left for the sync at its end. */
export async function writingAhead<T>(
  path: string,
  progress: Progress | undefined,
  copy: (progress: Progress) => Promise<T>,
): Promise<T> {
  const folder = Folder.open(path);
  const syncs: Promise<unknown>[] = [];
  const start = Date.now();
  let [lastBytes, lastTime] = [0, 0];
  try {
    return await copy((done, total) => {
      progress?.(done, total);
      const time = Date.now() - start;
      const hasWaited = time - lastTime >= Math.max(SHORTEST_PAUSE_MS, lastTime / 3);
      if (!hasWaited && done - lastBytes < Math.max(FEWEST_BYTES, total * SHARE_OF_BYTES)) return;
      [lastBytes, lastTime] = [done, time];
      syncs.push(syncAhead(folder.fd));
    });
  } finally {
    // The last of them runs while the caller finishes its work.
    if (syncs.length > 0) syncs.push(syncAhead(folder.fd));
    Promise.all(syncs).then(() => folder.close());
  }
}
