import { fchmodSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import {
  type BytePath,
  type Folder,
  isLink,
  isWithin,
  lastName,
  parentPath,
  readFile,
  replaceFile,
  type Stat,
  toBytePath,
  writeAll,
} from "@paddock/sys";
import { bytesVersion, type Copied, PackWriter } from "@paddock/tree";
import type { Site } from "./history.ts";
import { IN_BASE } from "./layout.ts";
import type { Selection } from "./select.ts";

const LARGEST_LAUNCHER = 2 ** 20;
const NAMES_ITS_PROJECT =
  /^(pyvenv\.cfg|bin\/[^/]+|.*\/site-packages\/([^/]+\.(pth|egg-link)|__editable__[^/]*\.py|[^/]+\/direct_url\.json))$/s;

/** Whether installers write the project's absolute path into a file of this name. */
function launcherTest({ tree }: Selection): (path: BytePath) => boolean {
  const virtualenvs: BytePath[] = [];
  for (const path of tree.keys())
    if (path.endsWith("pyvenv.cfg") && lastName(path) === "pyvenv.cfg")
      virtualenvs.push(path.slice(0, -"pyvenv.cfg".length));
  return (path) =>
    path.includes("node_modules/.bin/") ||
    virtualenvs.some((top) => path.startsWith(top) && NAMES_ITS_PROJECT.test(path.slice(top.length)));
}

/**
 * Makes untracked links and launchers that lead into the source lead into the fork, so that what runs there is the
 * fork's code. The base holds them as rewritten, so they are no change. Returns the tracked links that still lead there.
 */
export function retarget(
  copies: Iterable<Copied>,
  selection: Selection,
  { root, forkPath, base }: Site,
  sourcePath: string,
  packName: BytePath,
): BytePath[] {
  const [source, fork] = [toBytePath(sourcePath), toBytePath(forkPath)];
  const mention = new RegExp(`(?<![\\w.-])${source.replace(/[^\w/]/g, "\\$&")}(?=[/"'\\s:;]|$)`, "g");
  const isLauncher = launcherTest(selection);
  const rewritten: [Copied, Buffer][] = [];
  const tracked: BytePath[] = [];

  for (const copy of copies) {
    const { path } = copy;
    if (isLink(copy)) {
      const folder = join(fork, parentPath(path));
      const target = resolve(folder, root.readLink(path));
      if (!isWithin(target, source)) continue;
      if (selection.isTracked(path)) {
        tracked.push(path);
        continue;
      }
      const within = relative(folder, fork + target.slice(source.length)) || ".";
      root.unlink(path);
      root.symlink(within, path);
      root.setTime(path, copy);
      rewritten.push([copy, Buffer.from(within, "latin1")]);
    } else if (copy.size <= LARGEST_LAUNCHER && isLauncher(path) && !selection.isTracked(path)) {
      const text = readFile(root, path)?.toString("latin1") ?? "";
      const bytes = Buffer.from(
        text.replace(mention, () => fork),
        "latin1",
      );
      if (text.includes("\0") || bytes.toString("latin1") === text) continue;
      replaceFile(root, path, (fd) => {
        writeAll(fd, bytes);
        fchmodSync(fd, copy.mode & 0o777);
      });
      rewritten.push([copy, bytes]);
    }
  }
  if (rewritten.length > 0)
    base.openFolder(IN_BASE.packs).use((packs) => keep(rewritten, root, new PackWriter(packs, packName)));
  return tracked;
}

function keep(rewritten: [Copied, Buffer][], root: Folder, pack: PackWriter): void {
  for (const [copy, bytes] of rewritten) {
    const { mode, ctime, inode } = root.stat(copy.path) as Stat;
    Object.assign(copy, pack.add(bytesVersion(mode, bytes)), { ctime, inode });
  }
  pack.close();
}
