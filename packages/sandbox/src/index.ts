export { chooseTier } from "./choose-tier.ts";
export { expectRun } from "./linux-host.ts";
export type * from "./policy.ts";
export { decidingRule } from "./rules.ts";
export { systemRules } from "./system-rules.ts";
export { explainSandbox, runSandboxed, type Tier } from "./tier.ts";
export { ATTEMPTS, type Attempt, connect, NARROWED_ATTEMPTS } from "./trial/attempts.ts";
export { type Outcome, outcomesOf, type TrialRun, trial } from "./trial/trial.ts";
export type * from "./wiring.ts";
