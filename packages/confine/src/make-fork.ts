import { existsSync } from "node:fs";
import { relative } from "node:path";
import { nearPath, notice, withProgress } from "@paddock/cli";
import { baseOf, createFork, enclosingForkPath, type Fork, openFork } from "@paddock/forks";
import { Folder, MISSING, unless, waitForLock } from "@paddock/sys";
import { inOpenFork } from "./forking.ts";
import type { Workplace } from "./workplace.ts";

type InFork = Workplace & { fork: Fork };

/** The fork that another run is making at this place, once it is whole. Its maker holds the base until then. */
function awaitOthers({ folder, source }: Workplace): Fork | undefined {
  unless(MISSING, () => Folder.with(baseOf(folder), (base) => waitForLock(base.fd, "shared")));
  const fork = enclosingForkPath(folder) === folder ? openFork(folder) : undefined;
  return fork?.source === source ? fork : undefined;
}

/** Makes the fork that `foreseen` stands for. Another run may have taken its number meanwhile, or made the named one. */
export async function makeFork(foreseen: Workplace, name: string | undefined, tries = 3): Promise<InFork> {
  const enter = (fork: Fork) => ({ ...inOpenFork(fork, relative(foreseen.folder, foreseen.cwd)), fork });
  try {
    const options = name === undefined ? {} : { name };
    const { fork, notes } = await withProgress("forking", (progress) =>
      createFork(foreseen.source, { ...options, progress }),
    );
    notice(`working in ${nearPath(fork.path)}, a new fork of ${fork.source}`, ...notes);
    return { ...enter(fork), isFresh: true };
  } catch (error) {
    if (name === undefined || tries === 0 || !existsSync(baseOf(foreseen.folder))) throw error;
    const fork = awaitOthers(foreseen);
    return fork ? enterFork(enter(fork)) : makeFork(foreseen, name, tries - 1);
  }
}

export function enterFork(place: InFork): InFork {
  notice(`working in ${nearPath(place.folder)}, a fork of ${place.source}`);
  return place;
}
