import { Failure, nearPath, shellWord } from "@paddock/cli";
import { realPath } from "@paddock/gitdir";
import { enclosingForkPath } from "./fork.ts";
import { isForkOf } from "./list.ts";
import { currentSource, projectRoot } from "./source.ts";

/** Inside a fork, `fsfork -l` names the forks of its source and `fsfork -n` one of its own, so both count. */
function forksNamed(name: string): string[] {
  const sources = new Set([currentSource(), projectRoot(process.cwd())]);
  return [...sources].flatMap((source) => {
    const path = `${source}.${name}`;
    return realPath(path) === path && isForkOf(source, path) ? [path] : [];
  });
}

/** The path that an operand stands for. A bare word is a fork's name, unless it could mean anything else. */
export function typedForkPath(typed: string): string {
  const here = realPath(typed);
  if (typed.includes("/") || (here && enclosingForkPath(here) === here)) return typed;
  const named = forksNamed(typed);
  if (named.length > (here ? 0 : 1)) {
    const problem = here ? "is both a path here and the name of a fork" : "is the name of two forks";
    const paths = named.map((path) => shellWord(nearPath(path)));
    throw new Failure(typed, problem, `name the fork by its path: ${paths.join(" or ")}`);
  }
  return named[0] ?? typed;
}
