import { type Ending, nearPath, notice, report } from "@paddock/cli";
import { type Fork, holdFork, removeFork, requireDisposable, workIn } from "@paddock/forks";
import type { Tier } from "@paddock/sandbox";
import { discard } from "./discard.ts";
import { makeFork } from "./forking.ts";
import type { Host } from "./host.ts";
import { guardPlan } from "./in-place/guard-plan.ts";
import { launch } from "./launch.ts";
import { makePlan } from "./plan.ts";
import type { Request } from "./request.ts";
import { tellWork } from "./summary.ts";
import type { Workplace } from "./workplace.ts";

/** A fork's work is safe whether or not this goes well, so it does not change how confine ends. */
async function conclude(fork: Fork, request: Request, host: Host): Promise<void> {
  try {
    if (!(request.removes && (await discard(fork, host.state)))) tellWork(fork, await workIn(fork), request);
  } catch (error) {
    report(error);
  }
}

/** Runs the command in a fork, which is made first where `found` only foresees it. */
export async function runInFork(found: Workplace, request: Request, host: Host, tier: Tier): Promise<Ending> {
  // A wrong option should not cost a copy of the project.
  if (!found.fork) makePlan(host, request, found);
  else notice(`working in ${nearPath(found.folder)}, a fork of ${found.source}`);
  const place = found.fork ? { ...found, fork: found.fork } : await makeFork(found, request.name);
  const release = holdFork(place.fork);
  let ending: Ending;
  try {
    ending = await launch(guardPlan(makePlan(host, request, place), host, tier), request, host, tier);
  } catch (error) {
    release();
    // Nobody wants the fork of a command that never started. This keeps one that has any work in it.
    if (!found.fork) await requireDisposable(place.fork).then(() => removeFork(place.fork), report);
    throw error;
  }
  release();
  await conclude(place.fork, request, host);
  return ending;
}
