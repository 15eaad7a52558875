import { idAt, objectFiles } from "@paddock/gitdir";
import { blobId } from "@paddock/patch";
import { type BytePath, childPath, MISSING, unless } from "@paddock/sys";
import type { Fork } from "./fork.ts";
import { forkIndex } from "./fork-ignores.ts";
import { dotGit } from "./history.ts";
import type { RecordedRepository } from "./record.ts";
import { forkVersion, isHidden, type Scan } from "./scan.ts";

/** Files with a new version in git's index that the fork's own files show no trace of. */
export function stagedOnly(fork: Fork, repository: RecordedRepository, scan: Scan): BytePath[] {
  // What `git add` stored since the fork was made is among its loose objects.
  const own = unless(MISSING, () => fork.root.openFolder(`${dotGit(repository)}/objects`))?.use(objectFiles);
  const index = own?.size ? forkIndex(fork, repository) : undefined;
  if (!own || !index) return [];
  return index.paths.flatMap((name, entry) => {
    const [path, id] = [childPath(repository.path, name), idAt(index, entry)];
    if (!name || !own.has(`${id.slice(0, 2)}/${id.slice(2)}`) || scan.differing.has(path)) return [];
    if (isHidden(scan, path) || blobId(forkVersion(fork, path), index.hash) === id) return [];
    return [path];
  });
}
