import { expect, test } from "vitest";
import { ATTEMPTS } from "./attempts.ts";
import { faultsIn } from "./self-check.ts";

const trialOf = (attempts, isProcessLeft = false) => ({ worked: new Set(attempts), isProcessLeft });
const allowed = ATTEMPTS.filter(({ isAllowed }) => isAllowed);

test("a sandbox that lets just the allowed attempts work has no fault", () => {
  expect(faultsIn(trialOf(allowed), trialOf(ATTEMPTS))).toEqual([]);
  expect(faultsIn(trialOf(allowed, true), trialOf(ATTEMPTS))).toEqual(["failed: promise 4: no process is left"]);
});

test("any one attempt with the wrong outcome is a fault", () => {
  for (const odd of ATTEMPTS) {
    const inside = trialOf(ATTEMPTS.filter((attempt) => !!attempt.isAllowed !== (attempt === odd)));
    expect(faultsIn(inside, trialOf(ATTEMPTS))).toEqual([`failed: promise ${odd.promise}: ${odd.claim}`]);
  }
});

test("an attempt that works nowhere is a fault, unless it is optional", () => {
  for (const odd of ATTEMPTS) {
    const without = (attempts) => trialOf(attempts.filter((attempt) => attempt !== odd));
    expect(faultsIn(without(allowed), without(ATTEMPTS))).toHaveLength(odd.isOptional ? 0 : 1);
  }
});
