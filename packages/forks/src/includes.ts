import { Failure, t } from "@paddock/cli";
import { type MayRead, readSmallFile, realPath } from "@paddock/gitdir";
import { type BytePath, type Folder, lastName, parentPath, toBytePath } from "@paddock/sys";
import { compilePatterns, patternLines } from "@paddock/tree";

export interface Includes {
  /** Whether an ignored path is asked for, by itself or with a folder that it is in. */
  wants(path: BytePath, isFolder: boolean): boolean;
  /** Whether an ignored folder may hold something that is. */
  mayBeIn(folder: BytePath): boolean;
}

const FILE = ".worktreeinclude";

function linesOfFile(source: Folder, mayRead: MayRead): BytePath[] {
  const real = realPath(source.nameOf(FILE));
  const file = real && mayRead(real) ? readSmallFile(real, 2 ** 20) : undefined;
  if (source.stat(FILE) && !file) throw new Failure(source.nameOf(FILE), t`is not a readable file of at most 1 MiB`);
  if (file?.includes(0))
    throw new Failure(source.nameOf(FILE), t`is not UTF-8 text; it may be UTF-16`, t`save it as UTF-8`);
  return patternLines(file && Buffer.from(file.toString("latin1").replaceAll("\r", "\n"), "latin1"));
}

/** The ignored files that `.worktreeinclude` and `--include` ask for. Both use the syntax of .gitignore. */
export function includesOf(source: Folder, typed: readonly string[], mayRead: MayRead): Includes {
  const lines = [...linesOfFile(source, mayRead), ...typed.map(toBytePath)]
    .map((line) => line.replace(/^[ \t]+|[ \t]+$/g, "").replace(/^(!?)\.\//, "$1/"))
    .filter((line) => line && !line.startsWith("#"));
  const patterns = compilePatterns(lines);
  const wanted = lines.filter((line) => !line.startsWith("!"));

  // Each folder on the way to an anchored pattern's match, as a pattern of its own.
  const onTheWay = compilePatterns(
    wanted.flatMap((line) => {
      const steps = line.replace(/^\/|\/$/g, "").split("/");
      if (!/\/./.test(line)) return ["*"];
      return steps
        .slice(0, -1)
        .map((_, at) => `/${steps.slice(0, at + 1).join("/")}`)
        .flatMap((way) => (way.endsWith("/**") ? [way, way.slice(0, -3)] : [way]));
    }),
  );
  const wants = (path: BytePath, isFolder: boolean): boolean =>
    path !== "" && (patterns(path, isFolder) ?? wants(parentPath(path), true));
  return {
    wants: (path, isFolder) => lines.length > 0 && wants(path, isFolder),
    // Searching every package for a stray `.env` would take longer than the fork.
    mayBeIn: (folder) =>
      onTheWay(folder, true) === true &&
      (lastName(folder) !== "node_modules" || wanted.some((line) => line.includes("node_modules"))),
  };
}
