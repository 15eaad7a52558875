import { Failure, nearPath, shellWord } from "@paddock/cli";
import { enclosingFork, type Fork, listForks, openFork, projectRoot, typedForkPath } from "@paddock/forks";

/** The named fork, else the one around the current folder, else the project's only one. */
export function chooseFork(named: string | undefined): Fork {
  if (named !== undefined) return openFork(typedForkPath(named));
  const enclosing = enclosingFork(process.cwd());
  if (enclosing) return enclosing;
  const project = projectRoot(process.cwd());
  const ofThisFolder = project === process.cwd() ? [] : listForks(process.cwd());
  const [only, ...others] = ofThisFolder.length > 0 ? ofThisFolder : listForks(project);
  if (!only) throw new Failure(project, "has no fork", "make one with `fsfork`, or name a fork, or two folders");
  if (others.length === 0) return only;
  const choices = [only, ...others].map((fork) => shellWord(nearPath(fork.path)));
  throw new Failure(project, `has ${choices.length} forks`, ["name one of them:", ...choices].join("\n"));
}
