import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { restoreSnapshot, takeSnapshot, verifySnapshots } from "../../packages/store/src/index.ts";
import { exactly, MINUTE, quickDisk } from "./stores.ts";

// Few names, so that edits collide. Some sort on either side of the slash, and one is not UTF-8.
const name = fc.constantFrom("a", "a.b", "a0", "b", "\xff\n", "__proto__", "x.log");
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
const rules = fc.subarray(["*.log", "a/", "!a/b", "!x.log", "/b", "*", "!*/"]).map((lines) => lines.join("\n"));
const edit = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(fc.constant("write"), path, fc.string({ maxLength: 3 })) },
  fc.tuple(fc.constant("link"), path, name),
  fc.tuple(fc.constant("folder"), path),
  fc.tuple(fc.constant("remove"), path),
  fc.tuple(fc.constant("move"), path, path),
  fc.tuple(fc.constant("mode"), path, fc.constantFrom(0o700, 0o755, 0o1777)),
  fc.tuple(fc.constant("time"), path, fc.integer({ min: 0, max: 2e9 })),
);
const ruleEdit = fc.tuple(fc.constant("write"), fc.constantFrom(".backupignore", "a/.backupignore"), rules);
const history = (one) => fc.array(fc.array(one, { maxLength: 8 }), { minLength: 2, maxLength: 6 });

function apply(root: string, [kind, path, value]) {
  const at = (path) => Buffer.from(`${root}/${path}`, "latin1");
  const found = (path) => fs.lstatSync(at(path), { throwIfNoEntry: false });
  const clear = (path) => fs.rmSync(at(path), { recursive: true, force: true });
  function makeWay(path) {
    for (const { index } of path.matchAll(/\//g)) {
      if (found(path.slice(0, index))?.isDirectory()) continue;
      clear(path.slice(0, index));
      fs.mkdirSync(at(path.slice(0, index)));
    }
  }
  makeWay(path);
  if (kind === "remove" || kind === "link" || kind === "folder" || (kind === "write" && !found(path)?.isFile()))
    clear(path);
  if (kind === "write") fs.writeFileSync(at(path), value);
  if (kind === "link") fs.symlinkSync(Buffer.from(value, "latin1"), at(path));
  if (kind === "folder") fs.mkdirSync(at(path));
  if (!found(path) || found(path).isSymbolicLink()) return;
  if (kind === "mode") fs.chmodSync(at(path), value);
  if (kind === "time") fs.utimesSync(at(path), 0, value + 0.25);
  if (kind === "move" && !`${value}/`.startsWith(`${path}/`) && !path.startsWith(`${value}/`)) {
    makeWay(value);
    clear(value);
    fs.renameSync(at(path), at(value));
  }
}

/** A folder's time alone makes no snapshot. */
const lessFolderTimes = (path: string) =>
  Object.entries(exactly(path)).map(([name, state]) => [name, state.startsWith("4") ? state.split(" ")[0] : state]);

/** Takes a snapshot after each round of edits. With the clock ahead, scans trust the one before. */
async function withHistory(rounds, isClockAhead: boolean, onRound, atEnd = async (_place) => {}) {
  const top = fs.realpathSync(fs.mkdtempSync(join(quickDisk, "paddock-")));
  const place = { source: join(top, "proj"), store: join(top, "store") };
  vi.useFakeTimers({ toFake: ["Date"], now: vi.getRealSystemTime() + (isClockAhead ? 2 * MINUTE : 0) });
  try {
    fs.mkdirSync(place.source);
    for (const edits of rounds) {
      // With the clock ahead nothing guards against two edits within one tick of the kernel's clock.
      if (isClockAhead) await new Promise((resume) => setTimeout(resume, 11));
      for (const one of edits) apply(place.source, one);
      await onRound(place, await takeSnapshot(place));
    }
    if (isClockAhead) await new Promise((resume) => setTimeout(resume, 11));
    await atEnd(place);
    expect((await verifySnapshots(place)).findings).toEqual([]);
  } finally {
    fs.rmSync(top, { recursive: true });
  }
}

afterEach(() => vi.useRealTimers());

test("any state that was taken is restored exactly, over any other, and the restore can be undone", async () => {
  await fc.assert(
    fc.asyncProperty(history(edit), fc.array(edit), fc.nat(), fc.boolean(), async (rounds, unsaved, pick, isAhead) => {
      const states = new Map();
      function onRound(place, { name, path, isNew }) {
        expect(lessFolderTimes(path)).toEqual(lessFolderTimes(place.source));
        if (isNew) states.set(name, exactly(place.source));
      }
      await withHistory(rounds, isAhead, onRound, async (place) => {
        for (const one of unsaved) apply(place.source, one);
        const present = lessFolderTimes(place.source);
        const [when, state] = [...states][pick % states.size];
        await restoreSnapshot(place, { when, into: `${place.source}.copy` });
        expect(exactly(`${place.source}.copy`)).toEqual(state);
        const { left, undo } = await restoreSnapshot(place, { when });
        expect([exactly(place.source), left]).toEqual([state, []]);
        if (undo) await restoreSnapshot(place, { when: undo });
        expect(lessFolderTimes(place.source)).toEqual(present);
      });
    }),
    { numRuns: Number(process.env.RUNS ?? 60) },
  );
});

test("under changing rules, a snapshot that builds on others equals one taken afresh", async () => {
  await fc.assert(
    fc.asyncProperty(history(fc.oneof(edit, edit, ruleEdit)), (rounds) =>
      withHistory(rounds, true, async (place, { path }) => {
        const afresh = await takeSnapshot({ ...place, store: `${place.store}.new` });
        expect(lessFolderTimes(path)).toEqual(lessFolderTimes(afresh.path));
        fs.rmSync(`${place.store}.new`, { recursive: true });
      }),
    ),
    { numRuns: Number(process.env.RUNS ?? 60) },
  );
});
