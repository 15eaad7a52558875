import { isAbsolute, relative, resolve } from "node:path";
import { Failure, nearPath } from "@paddock/cli";
import { realPath } from "@paddock/gitdir";
import { type BytePath, Folder, isWithin, toBytePath } from "@paddock/sys";

type Test = (path: BytePath) => boolean;

export interface PathFilter {
  isChosen: Test;
  /** Whether a folder may hold something that is chosen. */
  leadsToChosen: Test;
}

/** The operand as a path below the roots. From outside all of them, a relative path starts at their top. */
function pathBelow(operand: string, roots: string[]): BytePath {
  const cwd = process.cwd();
  const starts = roots.some((root) => isWithin(cwd, root)) ? [cwd] : [cwd, ...roots];
  const innermostFirst = roots.toSorted((a, b) => b.length - a.length);
  for (const path of starts.map((start) => resolve(start, operand))) {
    const root = innermostFirst.find((root) => isWithin(path, root));
    if (root) return toBytePath(relative(root, path));
  }
  const real = isAbsolute(operand) ? realPath(operand) : undefined;
  if (real && real !== operand) return pathBelow(real, roots);
  throw new Failure(operand, `is outside ${roots.map(nearPath).join(" and ")}`);
}

/** As in git, `*` and `?` match a slash too. */
function wildcardTest(pattern: BytePath): Test {
  const source = pattern
    .replace(/[$()+.[\\\]^{|}]/g, "\\$&")
    .replaceAll("?", ".")
    .replace(/\*+/g, ".*");
  const expression = new RegExp(`^${source}(?:/|$)`, "s");
  return (path) => expression.test(path);
}

/**
 * Chooses the paths at or below the operands. An operand that names nothing in the roots or among `changed`
 * is refused: a slip of the finger would otherwise look like "no changes".
 */
export function pathFilter(operands: string[], roots: string[], changed: BytePath[]): PathFilter {
  const realRoots = roots.flatMap((root) => realPath(root) ?? []);
  const filters = operands.map((operand): PathFilter => {
    if (operand === "") throw new Failure("", "an empty PATH names nothing", "use . for everything");
    const wanted = pathBelow(operand, realRoots);
    const isChosen: Test = (path) => isWithin(path, wanted);
    if (changed.some(isChosen) || realRoots.some((root) => Folder.with(root, (top) => top.stat(wanted)))) {
      return { isChosen, leadsToChosen: (folder) => isWithin(wanted, folder) };
    }
    if (/[*?]/.test(wanted)) return { isChosen: wildcardTest(wanted), leadsToChosen: () => true };
    throw new Failure(operand, "no such file or folder on either side");
  });
  return {
    isChosen: (path) => filters.some((filter) => filter.isChosen(path)),
    leadsToChosen: (path) => filters.some((filter) => filter.leadsToChosen(path)),
  };
}
