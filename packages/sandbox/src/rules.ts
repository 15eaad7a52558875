import { isWithin } from "@paddock/sys";
import type { Policy, Rule } from "./policy.ts";

/** The deepest rule that holds `path`; of several for one path, the last. Undefined where the path is closed. */
export function decidingRule({ rules }: Pick<Policy, "rules">, path: string): Rule | undefined {
  let best: Rule | undefined;
  for (const rule of rules) {
    if (isWithin(path, rule.path) && rule.path.length >= (best?.path.length ?? 0)) best = rule;
  }
  return best;
}
