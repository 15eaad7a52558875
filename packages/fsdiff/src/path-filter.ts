import { isAbsolute, relative, resolve } from "node:path";
import { Failure, nearPath } from "@paddock/cli";
import { realPath } from "@paddock/gitdir";
import { type BytePath, Folder, isWithin, parentPath, toBytePath, withinAny } from "@paddock/sys";

type Test = (path: BytePath) => boolean;

export interface PathFilter {
  /** All that is chosen is at or below these. */
  within: BytePath[];
  isChosen: Test;
  /** Whether a path is chosen, or is a folder that may hold something that is. */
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
 * Chooses the paths at or below the operands. An operand that names nothing in the roots, nor anything that `was`
 * there, is refused: a slip of the finger would otherwise look like "no changes".
 */
export function pathFilter(operands: string[], roots: string[], was: Test = () => false): PathFilter {
  const realRoots = roots.flatMap((root) => realPath(root) ?? []);
  const [named, patterns] = [[] as BytePath[], [] as Test[]];
  for (const operand of operands) {
    if (operand === "") throw new Failure("", "an empty PATH names nothing", "use . for everything");
    const wanted = pathBelow(operand, realRoots);
    if (realRoots.some((root) => Folder.with(root, (top) => top.stat(wanted))) || was(wanted)) named.push(wanted);
    else if (/[*?]/.test(wanted)) patterns.push(wildcardTest(wanted));
    else throw new Failure(operand, "no such file or folder on either side");
  }
  const isNamed = withinAny(named);
  const ways = new Set<BytePath>();
  for (const top of named) for (let path = top; path; path = parentPath(path)) ways.add(parentPath(path));
  return {
    within: patterns.length > 0 ? [""] : named,
    isChosen: (path) => isNamed(path) || patterns.some((matches) => matches(path)),
    leadsToChosen: (path) => patterns.length > 0 || ways.has(path) || isNamed(path),
  };
}
