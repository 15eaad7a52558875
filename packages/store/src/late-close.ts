import { close } from "node:fs";
import { type BytePath, type Folder, isFile, type Stat } from "@paddock/sys";
import { ifReadable } from "./contents.ts";

const MOST_OPEN = 64;
/** The room of a larger file may be needed at once. */
const MOST_BYTES = 2 ** 20;

/**
 * A file's blocks are freed when its last name and descriptor go, which can wait for the disk to be told.
 * With a descriptor that Node's threads close, that wait is theirs, and several of them overlap.
 */
export class LateClose {
  private closing: Promise<unknown>[] = [];

  /** Runs `remove`, which takes away the name `path`. */
  around(folder: Folder, path: BytePath, stat: Stat | undefined, remove: () => void): void {
    const isWorthIt = stat && isFile(stat) && stat.blocks > 0 && stat.size <= MOST_BYTES;
    const file = isWorthIt ? ifReadable(() => folder.openFile(path)) : undefined;
    try {
      remove();
    } finally {
      if (file) this.closing.push(new Promise((done) => close(file.fd, done)));
    }
  }

  get isBehind(): boolean {
    return this.closing.length >= MOST_OPEN;
  }

  /** A network disk keeps a hidden name for each file that is still open, so this comes before a folder is finished. */
  async catchUp(): Promise<void> {
    await Promise.all(this.closing.splice(0));
  }
}
