// From its base, a fork that was moved away looks like one that was deleted. So the two share one inode, whose count
// of names tells. It is a symbolic link, because nothing can be written into one.
import { type Folder, removeTree, unless } from "@paddock/sys";
import { dotGit, type Site } from "./history.ts";
import { ANCHOR_IN_FORK, IN_BASE } from "./layout.ts";
import type { RecordedRepository } from "./record.ts";

/** What a disk without links says. */
const NO_LINKS = ["EPERM", "ENOSYS", "ENOTSUP", "EXDEV"];

/** The fork's end is in a git folder, where it is no part of the work. */
export function dropAnchor({ root, base }: Site, repository: RecordedRepository): void {
  removeTree(base, IN_BASE.anchor);
  unless(NO_LINKS, () => {
    base.symlink("HEAD", IN_BASE.anchor);
    base.hardLink(IN_BASE.anchor, root, `${dotGit(repository)}/${ANCHOR_IN_FORK}`);
  });
}

/** Whether the base's fork is still somewhere on this file system. */
export const isAnchored = (base: Folder): boolean => (base.stat(IN_BASE.anchor)?.links ?? 0) > 1;
