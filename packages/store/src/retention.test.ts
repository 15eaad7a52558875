import fc from "fast-check";
import { expect, test } from "vitest";
import { nextName, timeOfName } from "./names.ts";
import { chooseToDrop } from "./retention.ts";
import { heldAlone, nextHeld, totalSpace } from "./space.ts";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** The times of a year's snapshots: spells of work, with gaps from minutes to weeks between them. */
const year = fc
  .array(fc.tuple(fc.integer({ min: 1, max: 60 }), fc.oneof(fc.nat(12 * HOUR), fc.nat(3 * DAY), fc.nat(21 * DAY))), {
    minLength: 40,
    maxLength: 80,
  })
  .map((spells) => {
    const times = [];
    for (let [at, time] = [0, 0]; time < 365 * DAY; at++) {
      const [count, gap] = spells[at % spells.length];
      for (let round = 0; round < count; round++, time += 5 * MINUTE) times.push(time);
      time += gap + DAY;
    }
    return times;
  });

function live(times, settings, isPinned = (_serial) => false, onRound = (_kept, _serial) => {}) {
  let kept = [];
  for (const [at, time] of times.entries()) {
    kept.push({ time, serial: at + 1, heldAfter: () => [], overhead: 1, pinned: isPinned(at + 1) });
    const dropped = chooseToDrop(kept, { maxSize: null, ...settings });
    kept = kept.filter((one) => !dropped.includes(one));
    onRound(kept, at + 1);
  }
  return kept;
}

test("over a year with gaps, the limit holds, and the newest three and the pinned stay", () => {
  const method = fc.constantFrom("thin", "tail");
  fc.assert(
    fc.property(year, fc.integer({ min: 3, max: 40 }), method, (times, keep, method) => {
      const kept = live(
        times,
        { keep, method },
        (serial) => serial % 701 === 0,
        (kept, serial) => {
          const counted = kept.filter((one) => !one.pinned || one.serial === serial).length;
          const newest = kept.filter((one) => one.serial > serial - 3).length;
          if (counted > keep || newest < Math.min(serial, 3))
            expect.fail(`round ${serial}: ${counted} kept, ${newest} new`);
        },
      );
      expect(kept.filter(({ pinned }) => pinned)).toHaveLength(Math.floor(times.length / 701));
      expect(kept.length).toBeGreaterThanOrEqual(keep);
    }),
    { numRuns: 15 },
  );
});

test("after a year of thinning, every past state has a snapshot that is near it for its age", () => {
  fc.assert(
    fc.property(year, (times) => {
      const kept = live(times, { keep: 100, method: "thin" }).map(({ time }) => time);
      const now = times.at(-1);
      expect(kept[0]).toBe(times[0]);
      const misses = times.map((time) => Math.min(...kept.map((other) => Math.abs(other - time))) / (now - time + 1));
      expect(Math.max(...misses)).toBeLessThan(0.2);
    }),
    { numRuns: 10 },
  );
});

test("the sums of space are those of the copies, whichever snapshots have been deleted", () => {
  const round = fc.record({
    writes: fc.array(fc.tuple(fc.nat(5), fc.nat(1000))),
    drop: fc.option(fc.nat(), { freq: 2 }),
  });
  fc.assert(
    fc.property(
      fc.array(round, { minLength: 1, maxLength: 30, size: "max" }),
      fc.integer({ min: 1, max: 9000 }),
      (rounds, maxSize) => {
        const all = [];
        const sizeOf = (some) =>
          [...new Set(some.flatMap(({ files }) => [...files.values()]))].reduce(
            (sum, { space }) => sum + space,
            some.length,
          );
        for (const { writes, drop } of rounds) {
          const serial = (all.at(-1)?.serial ?? 0) + 1;
          const before = all.at(-1)?.files ?? new Map();
          const fresh = new Map(writes.map(([name, space]) => [name, { born: serial, space }]));
          const freed = [...fresh.keys()].flatMap((name) => before.get(name) ?? []);
          const held = nextHeld(all, freed, [serial, [...fresh.values()].reduce((sum, { space }) => sum + space, 0)]);
          const heldAfter = (after) => held.filter(([born]) => born > after);
          all.push({
            serial,
            time: serial,
            heldAfter,
            overhead: 1,
            files: new Map([...before, ...fresh]),
            pinned: false,
          });
          if (drop !== null && all.length > 1) all.splice(drop % all.length, 1);
        }
        expect(totalSpace(all)).toBe(sizeOf(all));
        for (const [at, one] of all.entries()) {
          expect(heldAlone(one, all[at - 1], all[at + 1])).toBe(sizeOf(all) - sizeOf(all.toSpliced(at, 1)));
        }
        const dropped = chooseToDrop(all, { keep: 100, method: "thin", maxSize });
        const kept = all.filter((one) => !dropped.includes(one));
        expect(kept.at(-1)).toBe(all.at(-1));
        const newest = sizeOf(all.slice(-1));
        expect(sizeOf(kept)).toBeLessThanOrEqual(newest > maxSize ? newest + maxSize : maxSize);
        if (sizeOf(all) <= maxSize) expect(dropped).toEqual([]);
      },
    ),
  );
});

test("names sort in the order in which they were given, whatever the clock does", () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.nat(5), fc.integer({ min: 0, max: 4e12 }))), (times) => {
      const names = [];
      for (const time of times) {
        names.push(nextName(names, time));
        expect(timeOfName(names.at(-1))).toBeGreaterThanOrEqual(time);
      }
      expect([...new Set(names)].sort()).toEqual(names);
    }),
  );
});
