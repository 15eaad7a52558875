import { count, notice, someOf } from "@paddock/cli";
import { type ProxyServer, showTarget } from "@paddock/proxy";
import { optionThatAdds } from "../net-words.ts";
import type { Request } from "../request.ts";

const MOST_LINES = 10;

/** Sums up what the proxy refused. The command chose these names, so the advice is to be weighed, not followed. */
export function tellRefused({ refused, more }: ReturnType<ProxyServer["refusals"]>, request: Request): void {
  if (refused.length === 0) return;
  const shown = refused.toSorted((a, b) => b.count - a.count).slice(0, MOST_LINES);
  const others = refused.filter((each) => !shown.includes(each)).map(showTarget);
  const words = [...new Set(shown.map(({ word }) => word))];
  notice(
    `the command was refused ${more > 0 ? "more than " : ""}${count(refused.length, "host")}`,
    ...shown.map((each) => `${showTarget(each)} ${each.reason} (${count(each.count, "time")})`),
    ...(others.length > 0 ? [`also ${someOf(others)}`] : []),
    `to allow ${shown.length === 1 ? "it" : "them"}, add ${optionThatAdds(request, words)}`,
  );
}
