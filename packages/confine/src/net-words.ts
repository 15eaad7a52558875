import { UsageError } from "@paddock/cli";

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

/** For a command that is no agent. */
export const withoutAgent = (net: Net): Net => (net === "open" ? net : net.filter((word) => word !== "agent"));
