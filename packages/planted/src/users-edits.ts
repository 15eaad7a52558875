import { existsSync } from "node:fs";
import { editsOf } from "@paddock/agents";
import { Folder, isFile, readFile } from "@paddock/sys";
import { walk } from "@paddock/tree";
import type { Row, RunRecord } from "./record.ts";

/** What the user has saved in a profile since the record was made. It is theirs, as if it had been there before. */
export function usersEdits({ path, profileOf, time }: RunRecord): Row[] {
  if (!profileOf || !existsSync(editsOf(path))) return [];
  return Folder.with(editsOf(path), (edits) =>
    [...walk(edits).tree]
      .filter(([, stat]) => isFile(stat) && stat.ctime > time)
      .map(([name, { mode, size }]) => ({
        path: name,
        mode,
        size,
        ctime: 0,
        inode: 0,
        contents: readFile(edits, name)?.toString("base64") ?? "",
      })),
  );
}
