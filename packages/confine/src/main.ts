import { type Call, count, type ExitStatus, endAs, nearPath, notice, print, UsageError } from "@paddock/cli";
import { accept, settleAbandoned } from "@paddock/planted";
import { chooseTier } from "@paddock/sandbox";
import type { command } from "./command.ts";
import { explain } from "./explain.ts";
import { readHost } from "./host.ts";
import { guardPlan } from "./in-place/guard-plan.ts";
import { launch } from "./launch.ts";
import { makePlan } from "./plan.ts";
import { readRequest } from "./request.ts";
import { tellSetAside } from "./tell-set-aside.ts";
import { why } from "./why.ts";
import { inPlace, namedFolder } from "./workplace.ts";

export async function main(call: Call<typeof command>): Promise<ExitStatus> {
  const host = readHost();
  const request = readRequest(call, host.env);
  for (const result of settleAbandoned(host.state)) tellSetAside(result, "an interrupted run");
  if (call.options.accept) {
    const { root, paths } = accept(host.state, call.options.accept);
    notice(`put back ${count(paths.length, "file")} in ${nearPath(root)}`);
    return 0;
  }
  if (!request.dir) throw new UsageError("-d", "is needed");
  const tier = chooseTier();
  const plan = guardPlan(makePlan(host, request, inPlace(host, namedFolder(host, request.dir))), host, tier);
  if (call.options.why) print(why(plan, host, call.options.why));
  else if (call.options.explain) print(explain(plan, tier));
  else return endAs(await launch(plan, host, tier));
  return 0;
}
