import { type Call, count, type ExitStatus, endAs, nearPath, notice, print } from "@paddock/cli";
import { accept, settleAbandoned } from "@paddock/planted";
import { chooseTier } from "@paddock/sandbox";
import type { command } from "./command.ts";
import { explain } from "./explain.ts";
import { findWorkplace } from "./forking.ts";
import { readHost } from "./host.ts";
import { guardPlan } from "./in-place/guard-plan.ts";
import { launch } from "./launch.ts";
import { makePlan } from "./plan.ts";
import { readRequest } from "./request.ts";
import { runInFork } from "./run-in-fork.ts";
import { tellSetAside } from "./tell-set-aside.ts";
import { why } from "./why.ts";

export async function main(call: Call<typeof command>): Promise<ExitStatus> {
  const { options } = call;
  const host = readHost();
  const request = readRequest(call, host.env);
  // This comes first, because finding the project believes what its folders say.
  for (const result of settleAbandoned(host.state)) tellSetAside(result, "an interrupted run");
  if (options.accept) {
    const { root, paths } = accept(host.state, options.accept);
    notice(`put back ${count(paths.length, "file")} in ${nearPath(root)}`);
    return 0;
  }
  const tier = chooseTier();
  if (options.doctor) return (await import("./doctor/doctor.ts")).doctor(tier);

  const place = findWorkplace(host, request);
  const plan = () => guardPlan(makePlan(host, request, place), host, tier);
  if (options.why || options.explain) {
    print(options.why ? await why(plan(), host, options.why, request) : explain(plan(), tier));
    return 0;
  }
  const ending = await (place.isFork ? runInFork(place, request, host, tier) : launch(plan(), request, host, tier));
  return endAs(ending);
}
