import { describe } from "vitest";
import { TIERS, useTier } from "../fixtures/tiers.ts";
import { test as base } from "../fixtures/world.ts";

/** Registers tests once for each tier, with a `test` in whose world `confine` runs on that tier. */
export function onEachTier(register: (test: typeof base, tier: (typeof TIERS)[number]) => void): void {
  for (const tier of TIERS) {
    const test = base.extend({ tier: [({ world }, use) => use(useTier(world, tier)), { auto: true }] });
    describe.skipIf(tier.isMissing)(tier.name, () => register(test, tier));
  }
}

/** Runs a shell script under `confine ARGS`. The last argument may be options for execa. */
export function confined(place, script: string, ...args) {
  const options = typeof args.at(-1) === "object" ? args.pop() : {};
  return place.run("confine", ...args, "sh", "-ec", script, options);
}

/** The same, in the folder itself. */
export const inPlace = (place, script: string, ...args) => confined(place, script, "-d", ".", ...args);

export const MAY_FAIL = { reject: false };

/** Follows the advice that confine gave on what it set aside. */
export async function acceptAll(place, stderr: string): Promise<void> {
  for (const [, name] of stderr.matchAll(/confine --accept ([^`]+)`/g)) await place.run("confine", "--accept", name);
}
