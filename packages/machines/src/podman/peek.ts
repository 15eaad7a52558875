import { readSync } from "node:fs";
import { type BytePath, childPath, Folder, isFile, isFolder, toText, withFd } from "@paddock/sys";
import { livingProcess } from "./machine.ts";

/** The helper in a VM has the same. */
const [MOST_NAMES, MOST_BYTES] = [200, 1024];

function matching(root: Folder, pattern: string): BytePath[] {
  const step = (paths: BytePath[], name: string): BytePath[] => {
    const folders = paths.filter((path) => isFolder(root.stat(path) ?? { mode: 0 }));
    const found = folders.flatMap((path) =>
      (name === "*" ? root.list(path) : [name]).map((one) => childPath(path, one)),
    );
    if (found.length > MOST_NAMES) throw new RangeError(pattern);
    return found;
  };
  const [, first = "", ...rest] = pattern.split("/");
  return rest.reduce(step, [first]).filter((path) => isFile(root.stat(path) ?? { mode: 0 }));
}

function startOf(fd: number): string {
  const bytes = Buffer.alloc(MOST_BYTES);
  return bytes.toString("utf8", 0, readSync(fd, bytes));
}

/** The host has a container's files, and follows none of its links. */
export function peek(name: string, patterns: readonly string[]): Record<string, string> | undefined {
  try {
    return Folder.with(`/proc/${livingProcess(name, "init")}/root`, (root) => {
      const paths = patterns.flatMap((pattern) => matching(root, pattern));
      return Object.fromEntries(paths.map((path) => [`/${toText(path)}`, withFd(root.openFile(path).fd, startOf)]));
    });
  } catch {
    return undefined;
  }
}
