import { Failure } from "@paddock/cli";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rounds } from "../../../test/fixtures/rounds.ts";
import { chooseSnapshot } from "../../store/src/when.ts";
import { parseInterval, settingsOf } from "./arguments.ts";

const PIECES = [..."0179.,-+~ \t\0smhdwkMGTbie:Z٣", "latest", "none", "2027-01-0", "9".repeat(400), "Infinity"];
const typed = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 5 });

/** Every text is refused with a message of ours, or gives a value that passes `check`. */
function checkParser(parse: (text: string) => unknown, check: (value) => boolean): void {
  function isSound(text: string): boolean {
    try {
      return check(parse(text));
    } catch (error) {
      return error instanceof Failure;
    }
  }
  fc.assert(fc.property(typed, isSound), { numRuns: rounds(3000) });
}

const settings = (options) => settingsOf({ options: { exclude: [], ...options } });

test("any interval, size or count is refused or usable", () => {
  checkParser(parseInterval, (interval) => interval > 0 && Number.isFinite(interval));
  checkParser(
    (text) => settings({ "max-size": text }).maxSize,
    (size) => size === null || (Number.isSafeInteger(size) && size > 0),
  );
  checkParser(
    (keep) => settings({ keep }).keep,
    (keep) => Number.isSafeInteger(keep) && keep > 0,
  );
});

test("a size means the same however it is spaced and cased", () => {
  const unit = fc.constantFrom("k", "KB", " KiB ", " kib");
  fc.assert(
    fc.property(fc.integer({ min: 1 }), unit, (amount, unit) => {
      expect(settings({ "max-size": `${amount}${unit}` }).maxSize).toBe(amount * 1024);
    }),
  );
});

test("any WHEN is refused or names a snapshot", () => {
  const all = [1, 2, 3].map((day) => ({ name: `2027-01-0${day}T00-00-00.000Z`, time: Date.UTC(2027, 0, day) }));
  checkParser(
    (when) => chooseSnapshot(all, when, Date.UTC(2027, 0, 4)),
    (found) => all.includes(found),
  );
});
