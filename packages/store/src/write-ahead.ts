import type { Progress } from "@paddock/cli";
import { Folder, syncAhead } from "@paddock/sys";

const SYNC_AHEAD_BYTES = 2 ** 25;
const MOST_SYNCS = 8;

/** Keeps the disk busy during a large copy, so that little is left for the sync at its end. */
export async function writingAhead<T>(
  path: string,
  progress: Progress | undefined,
  copy: (progress: Progress) => Promise<T>,
) {
  const folder = Folder.open(path);
  const syncs: Promise<unknown>[] = [];
  let last = 0;
  try {
    return await copy((done, total) => {
      progress?.(done, total);
      if (done - last < Math.max(SYNC_AHEAD_BYTES, total / MOST_SYNCS)) return;
      last = done;
      syncs.push(syncAhead(folder.fd));
    });
  } finally {
    // The last of them runs while the manifest is written.
    if (last > 0) syncs.push(syncAhead(folder.fd));
    Promise.all(syncs).then(() => folder.close());
  }
}
