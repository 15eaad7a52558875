import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { exactly, test } from "./stores.ts";

// Users have stores like this one, so it never changes: every release must open it.
const NAME = "2026-01-02T03-04-05.678Z";
const MTIME = 1767000000123456;
const RECORD = `{"format":1,"serial":7,"time":1767323045678,"files":1,"work":1,"added":1,"changed":0,"removed":0,
  "lost":0,"exclude":[],"missed":[],"overhead":16384,"held":[[7,4096]]}`;
const ROWS = [
  ["", 0o40755, 0, MTIME, "", 0, 0],
  ["caf\xc3\xa9", 0o100640, 5, MTIME, createHash("sha256").update("kept\n").digest("hex"), 7, 4096],
];

test("a store of format 1 is listed, verified, restored and added to", async ({ source }) => {
  source.store.write({
    [`${NAME}/café`]: "kept\n",
    ".paddock/store.json": `{"format":1,"source":"/moved/proj","sourceFromHere":"../proj",
      "keep":100,"method":"thin","maxSize":null,"exclude":[]}`,
    [`.paddock/${NAME}/record.json`]: RECORD,
    [`.paddock/${NAME}/pages.json`]: '{"format":1,"rows":[["","7-0.json.gz"]]}',
    [`.paddock/${NAME}/7-0.json.gz`]: gzipSync(JSON.stringify(ROWS)),
  });
  expect(await source.list()).toMatchObject([{ name: NAME, added: 1, alone: 20480 }]);
  await source.snapshot("restore", NAME);
  expect(exactly(source.path)).toEqual({ "caf\xc3\xa9": `100640 ${MTIME} kept\n` });
  expect((await source.list())[1]).toMatchObject({ added: 3, removed: 1 });
  await source.expectSound();
});

test("what 0.2.0 wrote keeps its sizes and its marks, and is built on", async ({ source }) => {
  const [first, second, time] = [NAME, NAME.replace("678", "999"), Date.now()];
  const json = (state) => `${JSON.stringify({ format: 1, ...state }, null, 2)}\n`;
  const described = (name: string, serial: number, held) => ({
    [`${name}/café`]: "kept\n",
    [`.paddock/${name}/record.json`]: json({ ...JSON.parse(RECORD), serial, overhead: 0, held }),
    [`.paddock/${name}/pages.json`]: '{"format":1,"rows":[\n["","7-0.json.gz"]\n]}\n',
    [`.paddock/${name}/7-0.json.gz`]: gzipSync(JSON.stringify(ROWS)),
  });
  const held = (...bytes: number[]) => bytes.map((count, at) => [7 + at, count]);
  const loss = { lost: 1, isGrave: false };
  source.store.write({
    ...described(first, 7, held(12288)),
    ...described(second, 8, held(4096, 20480)),
    [`.paddock/${first}/wipe.json`]: json({ time, before: first, lost: 2, of: 3 }),
    [`.paddock/${second}/undo.json`]: json({ time, restored: first, loss }),
    ".paddock/store.json": json({
      ...{ source: source.path, sourceFromHere: "../proj" },
      ...{ keep: 1, method: "thin", maxSize: null, exclude: [] },
    }),
    ".paddock/last-scan": `{"format":1,"snapshot":"${second}","time":${time},"exclude":[],"count":0,"length":0}\n`,
  });
  expect(await source.list()).toMatchObject([
    { name: first, alone: 8192, beforeWipe: true },
    { name: second, alone: 20480, beforeRestore: true },
  ]);
  const { name } = await source.take();
  expect(await source.list()).toMatchObject([{ name: first }, { name: second }, { name, added: 3, removed: 1 }]);
  await source.expectSound();
});
