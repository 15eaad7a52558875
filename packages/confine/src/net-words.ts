import { shellWord, UsageError } from "@paddock/cli";
import type { Request } from "./request.ts";

/** Hosts, sets and `agent`. No word means none. */
export type Net = "open" | string[];

/** What the values of `--net` mean together. */
export function netOf(lists: readonly string[]): Net {
  const words = lists.flatMap((list) => list.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const whole = words.find((word) => word === "open" || word === "none");
  const other = whole && words.find((word) => word !== whole);
  if (other) throw new UsageError(`--net ${whole}`, `does not go with ${other}`);
  return whole === "open" ? "open" : words.filter((word) => word !== "none");
}

/** The option that adds hosts to a run. `--net` replaces a config's list, so it has to repeat that. */
export function optionThatAdds({ net, typed, isLockdown }: Request, words: readonly string[]): string {
  const kept = net === "open" || typed.net.length > 0 ? [] : net;
  return `--net ${shellWord([...kept, ...words].join(","))}${isLockdown ? " (without the lockdown)" : ""}`;
}
