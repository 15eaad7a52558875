import { constants } from "node:os";
import type { Session } from "./sessions.ts";

/** How a run ended, in a word or two. */
export function outcomeOf({ ending }: Session): string {
  if (typeof ending === "string") return ending;
  if ("code" in ending) return ending.code === 0 ? "ok" : `status ${ending.code}`;
  return Object.entries(constants.signals).find(([, number]) => number === ending.signal)?.[0] ?? "signal";
}
