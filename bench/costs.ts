import { type Cost, growth } from "./race.ts";

/** By the name of each job. */
export type Costs = Record<string, Cost>;

/** Records how each job grew from its usual size to ten times that. */
export function compare(what: string, [usual, larger]: Costs[]): void {
  for (const [job, cost] of Object.entries(larger ?? {})) growth(`${job}, ${what}`, usual?.[job] as Cost, cost);
}
