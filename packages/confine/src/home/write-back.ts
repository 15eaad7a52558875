import { mkdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { nearPath, notice } from "@paddock/cli";
import { Folder, replaceFile, timedName, toBytePath } from "@paddock/sys";
import { type Furnishings, readSmall } from "./layout.ts";

const changeTime = (path: string): bigint => statSync(path, { bigint: true }).ctimeNs;

function keepCopy(path: string, state: string): void {
  mkdirSync(join(state, "saved"), { recursive: true, mode: 0o700 });
  Folder.with(join(state, "saved"), (saved) => {
    const name = timedName(toBytePath(basename(path)), (taken) => saved.stat(taken) !== undefined);
    replaceFile(saved, name, readFileSync(path), 0o600);
    notice(
      `${nearPath(path)}: the command saved its own version over one that was written during the run`,
      `that version is in ${saved.nameOf(name)}`,
    );
  });
}

/**
 * A program that saves by rename replaces the link to a writable file. The returned function, called after the
 * run, brings what it saved to the file itself. What the file gained meanwhile is kept under `state`.
 */
export function prepareWriteBack(home: Folder, furnishings: Furnishings, state: string): () => void {
  const files = [...furnishings].flatMap(([name, found]) =>
    "link" in found && found.writesBack
      ? { name: toBytePath(name), path: found.link, time: changeTime(found.link) }
      : [],
  );
  return () => {
    for (const { name, path, time } of files) {
      const saved = readSmall(home, name);
      if (!saved) continue;
      if (changeTime(path) !== time && !readFileSync(path).equals(saved)) keepCopy(path, state);
      const mode = statSync(path).mode & 0o777;
      Folder.with(dirname(path), (folder) => replaceFile(folder, toBytePath(basename(path)), saved, mode));
      home.unlink(name);
    }
  };
}
