import { closeSync } from "node:fs";
import { lastError, query, tryRuleset } from "./kernel.ts";
import { KINDS, type Kind, maskOf, rightsOf } from "./rights.ts";

const VERSION = 1;
const ERRATA = 2;

/** The running kernel's Landlock ABI, or 0 where Landlock cannot be used. */
export const abiVersion = (): number => (process.platform === "linux" ? Math.max(query(VERSION), 0) : 0);

/** Why `abiVersion()` is 0, as a sentence for people; otherwise undefined. */
export function whyUnavailable(): string | undefined {
  if (process.platform !== "linux") return "Landlock exists only on Linux";
  if (query(VERSION) > 0) return undefined;
  return lastError() === "ENOTSUP"
    ? "Landlock is built into this kernel but was not enabled at boot"
    : "this kernel was built without Landlock, or a container's filter refuses it";
}

/** The kernel's bit mask of Landlock bugs that it has fixed. 0 where it does not tell. */
export const fixedErrata = (): number => (abiVersion() > 0 ? Math.max(query(ERRATA), 0) : 0);

function accepts(kind: Kind, mask: bigint): boolean {
  const ruleset = tryRuleset(KINDS.map((each) => (each === kind ? mask : 0n)));
  if (ruleset >= 0) closeSync(ruleset);
  return ruleset >= 0;
}

/** The bits of rights that the running kernel knows and this package has no name for. The kernel itself is asked. */
export function unnamedRights(kind: Kind): bigint {
  const abi = abiVersion();
  let unnamed = 0n;
  // Rights are numbered without gaps.
  for (let bit = maskOf(kind, rightsOf(abi)[kind]) + 1n; abi > 0 && accepts(kind, bit); bit <<= 1n) unnamed |= bit;
  return unnamed;
}
