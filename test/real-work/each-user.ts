import { describe } from "vitest";
import { isRoot } from "../fixtures/needs.ts";
import { TIERS, useTier } from "../fixtures/tiers.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { test as base } from "../fixtures/world.ts";

/** Runs a script as `confine -n work` does: in one fork of the project, made at the first call. Rejects on failure. */
const workIn = (world, project, asRoot: boolean) => ({
  fork: world.at(`${project.path}.work`),
  run: (script: string, options = {}) =>
    project.run("confine", "-n", "work", "bash", "-euo", "pipefail", "-c", script, {
      ...(asRoot ? {} : unprivileged(world)),
      timeout: 100_000,
      ...options,
    }),
});

/** Registers `suite(test, { tier, asRoot })` for both Linux tiers, as root and not. Its tests get `work`. */
export function forEachTierAndUser(isMissing: boolean, suite): void {
  for (const tier of process.platform === "linux" ? TIERS : []) {
    for (const asRoot of isRoot ? [true, false] : [false]) {
      const test = base.extend({
        work({ world, project }, use) {
          useTier(world, tier);
          return use(workIn(world, project, asRoot));
        },
      });
      describe.skipIf(isMissing || tier.isMissing)(`${tier.name}, ${asRoot ? "root" : "user"}`, () =>
        suite(test, { tier, asRoot }),
      );
    }
  }
}
