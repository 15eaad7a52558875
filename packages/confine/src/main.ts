import { loadAgents } from "@paddock/agents";
import { type Call, type ExitStatus, endAs, print } from "@paddock/cli";
import { settleAbandoned } from "@paddock/planted";
import { chooseTier } from "@paddock/sandbox";
import type { command } from "./command.ts";
import { findWorkplace } from "./forking.ts";
import { formOf } from "./forms.ts";
import { readHost } from "./host.ts";
import { guardPlan } from "./in-place/guard-plan.ts";
import { launch } from "./launch.ts";
import { makePlan } from "./plan.ts";
import { readRequest } from "./request.ts";
import { configure, findConfigs } from "./settings/configure.ts";
import { tellSetAside } from "./tell-set-aside.ts";

const hooks = () => import("./prepare-hooks.ts");

export async function main(call: Call<typeof command>): Promise<ExitStatus> {
  const { options } = call;
  const host = readHost();
  const form = formOf(call);
  const typed = readRequest(call, host.env);
  await loadAgents();
  // This comes first, because finding the project believes what its folders say.
  for (const result of await settleAbandoned(host.state)) tellSetAside(result, true);
  if (form) return form(host);

  const tier = chooseTier();
  const place = findWorkplace(host, typed);
  const configs = await findConfigs(typed, place, host);
  if (options.trust) return (await import("./settings/trust.ts")).trust(configs, host, options.force);
  let request = await configure(configs, host);
  if (options["try-hook"]) return (await hooks()).tryHook(options["try-hook"], request, place, host);
  if (options["check-answer"]) return (await hooks()).checkAnswer(options["check-answer"], request, place, host);

  const plan = () => guardPlan(makePlan(host, request, place), host, tier);
  if (options.why) print(await (await import("./why.ts")).why(plan(), host, options.why, request));
  if (options.explain) print((await import("./explain.ts")).explain(plan(), request, tier));
  if (options.why || options.explain) return 0;

  if (Object.keys(request.hooks).length > 0) request = await (await hooks()).prepared(request, place, host);
  if (!place.isFork) return endAs(await launch(plan(), request, host, tier));
  return endAs(await (await import("./run-in-fork.ts")).runInFork(place, request, host, tier));
}
