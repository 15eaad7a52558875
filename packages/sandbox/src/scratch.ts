import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { Folder, removeTree } from "@paddock/sys";

/** Gives `use` a private folder. It is in /tmp because a socket's path has room for 104 bytes, and TMPDIR takes half. */
export async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const scratch = fs.mkdtempSync(join(fs.realpathSync.native("/tmp"), "confine-"));
  try {
    return await use(scratch);
  } finally {
    Folder.with(dirname(scratch), (parent) => removeTree(parent, basename(scratch)));
  }
}
