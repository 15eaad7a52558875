import { Failure } from "@paddock/cli";
import type { Policy, Tier } from "@paddock/sandbox";
import { isWithin } from "@paddock/sys";
import type { Host } from "../host.ts";
import type { Plan } from "../plan.ts";
import { chooseGuards, type Guards } from "./guards.ts";
import { type Inspection, inspect } from "./inspect.ts";

/** A plan, with what its writable folders hold taken into account. */
export interface GuardedPlan extends Plan {
  folders: (Inspection & Guards)[];
  /** Why the command must not run. */
  refusal: Failure | undefined;
}

export function guardPlan(plan: Plan, host: Host, { canHide }: Tier): GuardedPlan {
  const { place, grants, targets } = plan;
  const folders = targets.map((target) => {
    const found = inspect(target, plan, host.state);
    return { ...found, ...chooseGuards(found, grants, canHide, target.path === place.folder) };
  });
  const waived = folders.flatMap((folder) => folder.waived);
  const isBelowWritable = (path: string) =>
    targets.some((target) => isWithin(path, target.path) && path !== target.path);
  const unheld = canHide ? [] : grants.filter(({ access, path }) => access === "read" && isBelowWritable(path));
  const stray = unheld.find(({ path }) => !waived.includes(path));
  const refusal =
    stray &&
    new Failure(
      stray.reason,
      "this machine's sandbox cannot keep it read-only inside a writable folder",
      "leave the option out",
    );
  const rules = plan.policy.rules.filter((rule) => !unheld.some(({ reason }) => reason === rule.reason));
  const policy: Policy = { ...plan.policy, rules: [...rules, ...folders.flatMap((folder) => folder.rules)] };
  return { ...plan, policy, folders, refusal: folders.find((folder) => folder.refusal)?.refusal ?? refusal };
}
