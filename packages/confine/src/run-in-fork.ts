import { type Ending, report } from "@paddock/cli";
import { type Fork, holdFork, removeFork, requireDisposable, workIn } from "@paddock/forks";
import type { Tier } from "@paddock/sandbox";
import type { Host } from "./host.ts";
import { guardPlan } from "./in-place/guard-plan.ts";
import { launch } from "./launch.ts";
import { enterFork, makeFork } from "./make-fork.ts";
import { makePlan } from "./plan.ts";
import type { Request } from "./request.ts";
import { tellWork } from "./summary.ts";
import type { Workplace } from "./workplace.ts";

/** A fork's work is safe whether or not this goes well, so it does not change how confine ends. */
async function conclude(fork: Fork, request: Request, host: Host): Promise<void> {
  try {
    const isGone = request.removes && (await (await import("./discard.ts")).discard(fork, host.state));
    if (!isGone) tellWork(fork, await workIn(fork), request);
  } catch (error) {
    report(error);
  }
}

/** Runs the command in a fork, which is made first where `found` only foresees it. */
export async function runInFork(found: Workplace, request: Request, host: Host, tier: Tier): Promise<Ending> {
  // A wrong option should not cost a copy of the project.
  if (!found.fork) makePlan(host, request, found);
  const place = found.fork ? enterFork({ ...found, fork: found.fork }) : await makeFork(found, request.name);
  const release = holdFork(place.fork);
  let ending: Ending;
  try {
    const run = (asked: Request, where: Workplace) =>
      launch(guardPlan(makePlan(host, asked, where), host, tier), asked, host, tier);
    if (request.setup) {
      const { setUp } = await import("./set-up.ts");
      await setUp(place.fork, request.setup, request, (inner) => run(inner, { ...place, cwd: place.folder }));
    }
    ending = await run(request, request.setup ? { ...place, isFresh: false } : place);
  } catch (error) {
    release();
    // Nobody wants the fork of a command that never started. This keeps one that has any work in it.
    const keep = () => conclude(place.fork, { ...request, removes: false }, host);
    if (place.isFresh) await requireDisposable(place.fork).then(() => removeFork(place.fork), keep);
    throw error;
  }
  release();
  await conclude(place.fork, request, host);
  return ending;
}
