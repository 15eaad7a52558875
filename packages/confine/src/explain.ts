import { describeAllowed, readAllowed } from "@paddock/bridges";
import { columns, isTerminal, printable, shellWord } from "@paddock/cli";
import { explainSandbox, type Tier } from "@paddock/sandbox";
import { looksSecret } from "./credentials.ts";
import type { GuardedPlan } from "./in-place/guard-plan.ts";
import { describeNetwork } from "./network/describe.ts";
import type { Request } from "./request.ts";

function section(title: string, rows: readonly (readonly string[])[]): string[] {
  return rows.length > 0 ? [`${title}\n${columns(rows.map((row) => ["", ...row]))}`] : [];
}

/** A plan for people. Of variables it shows only names, since any value may be a secret. */
export function explain(plan: GuardedPlan, request: Request, tier: Tier): string {
  const { place, furnishings, dropped, refusal } = plan;
  const { rows, policy } = describeNetwork(request, plan.policy);
  const bridges = request.isLockdown ? [] : describeAllowed(readAllowed(request.bridges, request.bridgeSettings));
  const row = (name: string, value: string | undefined) => (value ? [[name, value]] : []);
  const command = policy.command.map((word) => (looksSecret(word) ? "(not shown)" : word));
  const env = Object.fromEntries(Object.keys(policy.env).map((name) => [name, name === "HOME" ? place.home : ""]));
  const where = place.isFork ? `${place.fork ? "a" : "a new"} fork of ${place.source}` : "in place";
  const layers = Object.entries(explainSandbox(tier, { ...policy, env, command }));
  const setUp = section(
    "set-up",
    layers.map(([layer, data]) => [layer, JSON.stringify(data)]),
  );
  const sections = [
    columns([
      ["command", command.map(shellWord).join(" ")],
      ["folder", `${policy.cwd} (${where})`],
      ["sandbox", `${tier.name}: ${tier.description}`],
      ...row("profile", request.profile),
      ...row("config", request.configs.join(", ")),
      ...row("setup", place.isFork ? request.setup : undefined),
      ...row("guard", request.guard?.[0]),
      ...rows,
      ...row("refused", refusal?.message),
    ]),
    ...section("bridges", bridges),
    ...section("hooks (not run, so what they would add is not shown)", Object.entries(request.hooks)),
    ...section(
      "paths (all others are closed)",
      policy.rules.map(({ access, path, reason }) => [access, path, reason]),
    ),
    ...section(
      `home (${printable(place.home)})`,
      [...furnishings].map(([name, thing]) => [name, "link" in thing ? `-> ${thing.link}` : "written by confine"]),
    ),
    ...section("variables passed", [[Object.keys(policy.env).sort().join(" ")]]),
    ...section("variables dropped (-e NAME passes one)", [...dropped].sort()),
  ];
  // On a terminal, its long lines would push the rest out of sight.
  return (isTerminal(1) ? [...setUp, ...sections] : [...sections, ...setUp]).join("\n");
}
