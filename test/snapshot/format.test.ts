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
