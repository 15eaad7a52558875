import { type Ending, withBlockingStreams } from "@paddock/cli";
import type { Policy } from "./policy.ts";
import type { Wiring } from "./wiring.ts";

/** One way of keeping the promises of confine on one kind of host. */
export interface Tier {
  name: "namespaces" | "supervisor" | "seatbelt";
  /** For people: what the tier is made of on this host, and why a stronger one is not in use. */
  description: string;
  /** Whether a "hidden" or "read" rule below a writable one can be held. Below a read-only one, it always is. */
  canHide: boolean;
  /** What `run` would set up, as data that JSON can hold. */
  explain(policy: Policy): Record<string, unknown>;
  run(policy: Policy, wiring?: Wiring): Promise<Ending>;
}

export const explainSandbox = (tier: Tier, policy: Policy): Record<string, unknown> => tier.explain(policy);

/**
 * Runs the policy's command, and resolves once no process of the run is left. Where the sandbox cannot be set up,
 * or the command cannot be started (status 126 or 127), it rejects with a Failure and nothing has run.
 */
export const runSandboxed = (tier: Tier, policy: Policy, wiring?: Wiring): Promise<Ending> =>
  withBlockingStreams(() => tier.run(policy, wiring));
