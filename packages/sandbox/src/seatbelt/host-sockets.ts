import { resolveLinks } from "@paddock/sys";
import type { Policy, Rule } from "../policy.ts";
import { decidingRule } from "../rules.ts";

/** Seatbelt cannot tell who listens on a socket, so those that the host has in writable folders are closed by name. */
export function hostSocketRules(netstat: string, policy: Policy): Rule[] {
  const { execFileSync }: typeof import("node:child_process") = require("node:child_process");
  const table = execFileSync(netstat, ["-an", "-f", "unix"], { encoding: "utf8", env: {}, maxBuffer: 2 ** 28 });
  return [...new Set(table.match(/(?<= )\/.*/g))]
    .map((bound) => resolveLinks(bound).path)
    .filter((path) => decidingRule(policy, path)?.access === "write")
    .map((path) => ({ path, access: "hidden", reason: "a socket of the host" }));
}
