import * as fs from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect } from "vitest";
import { Failure } from "../../packages/cli/src/index.ts";
import * as store from "../../packages/store/src/index.ts";
import { readTree } from "../fixtures/files.ts";
import { rounds } from "../fixtures/rounds.ts";
import { exactly, manyFiles, test } from "./stores.ts";

const ODD = [null, -1, 0, 1, 0.5, 1e300, "", "..", "../outside/file", "/", "a//b", "\0", "\u20ac", [], [[]], {}, true];

/** Puts `value` in place of one of the values in a document. */
function swapValue(document, choice: number, value) {
  const slots = [];
  const visit = (parent) => {
    for (const key of Object.keys(parent)) {
      slots.push([parent, key]);
      if (parent[key] && typeof parent[key] === "object") visit(parent[key]);
    }
  };
  visit(document);
  const [parent, key] = slots[choice % slots.length];
  parent[key] = value;
  return JSON.stringify(document);
}

type Mutation = (bytes: Buffer, name: string) => Buffer | string;

const place = fc.noBias(fc.nat(2 ** 20));

/** What a disk or a crash does. */
const accident: fc.Arbitrary<Mutation> = fc.oneof(
  place.map((at) => (bytes) => bytes.subarray(0, at % bytes.length)),
  place.map((at) => (bytes) => Buffer.from(bytes).fill(0, at % bytes.length)),
  fc.tuple(place, fc.nat(7)).map(([at, bit]) => (bytes) => {
    bytes[at % bytes.length] ^= 1 << bit;
    return bytes;
  }),
  place.map((at) => (bytes) => {
    const lines = bytes.toString("latin1").split("\n");
    return Buffer.from(lines.toSpliced(at % lines.length, 1).join("\n"), "latin1");
  }),
);

/** What an editor does: the file is still JSON, and a page has a good checksum. */
const edit: fc.Arbitrary<Mutation> = fc.tuple(place, fc.constantFrom(...ODD)).map(([at, value]) => (bytes, name) => {
  if (name.endsWith(".gz")) return gzipSync(swapValue(JSON.parse(`${gunzipSync(bytes)}`), at, value));
  return name.endsWith(".json") ? swapValue(JSON.parse(`${bytes}`), at, value) : bytes;
});

/** A store that has every kind of state file. */
async function prepare(source) {
  const where = { source: source.path, store: source.store.path };
  source.write({ ...manyFiles("many", 4), link: { link: "../outside" } });
  source.at("../outside").write({ file: "untouched" });
  const [first, state] = [await store.takeSnapshot(where, { exclude: ["*.log"] }), exactly(source.path)];
  await source.sh("rm -r many src");
  await store.restoreSnapshot(where, { when: first.name, paths: ["src"] });
  const journal = { time: Date.now(), when: "latest", paths: ["src"], snapshot: first.name, repositories: [".git"] };
  source.store.write({
    ".paddock/restoring.json": JSON.stringify({ format: 1, ...journal, undo: first.name }),
    ".paddock/suspects.json": '{"format":1,"rows":["README.md",""]}',
  });
  const files = Object.keys(readTree(source.store.path)).filter((path) => /^\.paddock\/(?!lock)/.test(path));
  expect(new Set(files.map((path) => basename(path).replace(/^\d.*/, "page"))).size).toBe(10);
  await source.sh("mkdir ../../kept; cp -a ../proj ../backups-proj ../../kept");
  const reset = () => source.at("..").sh("rm -rf proj backups-proj; cp -a ../kept/* .");
  return { where, name: first.name, state, files, reset };
}

/** The result of a job, or undefined where it ends with one of our own messages. */
const orClearError = (job: Promise<unknown>) =>
  job.catch((error) => {
    if (!(error instanceof Failure)) throw error;
  });

test.for([
  ["cut short, zeroed or flipped", accident],
  ["edited", edit],
] as const)("with any state file %s, each command works or says why not", async ([, mutation], { source }) => {
  const { where, name, state, files, reset } = await prepare(source);
  const outside = exactly(source.at("../outside").path);
  async function trial(file: string, mutate: Mutation): Promise<void> {
    await reset();
    const path = join(where.store, file);
    fs.writeFileSync(path, mutate(fs.readFileSync(path), file));
    source.write({ "README.md": "only copy" });
    const listing = await orClearError(store.listSnapshots(where));
    for (const { time } of listing?.snapshots ?? []) new Date(time).toISOString();
    await orClearError(store.listVersions(where, "src"));
    await orClearError(store.findSnapshot(where, "before-wipe"));
    await orClearError(store.verifySnapshots(where, name));
    const restored = await orClearError(store.restoreSnapshot(where, { when: name }));
    const taken = await orClearError(store.takeSnapshot(where));
    expect(exactly(source.at("../outside").path)).toEqual(outside);
    expect(fs.readdirSync(source.at("..").path).filter((one) => !one.startsWith("."))).toHaveLength(3);
    // Only damaged settings stop anything, and an edited page is believed as far as it is harmless.
    if (file.endsWith("store.json") && !taken) return;
    const copies = [where.source, ...source.names().map((one) => join(where.store, one))];
    expect(copies.map((one) => readTree(one)["README.md"])).toContain("only copy");
    if (mutation === edit && file.endsWith(".gz")) return;
    expect([restored.left, exactly(where.source)]).toEqual([[], state]);
    if (!file.endsWith("store.json")) expect(readTree(taken.path)).toEqual(readTree(where.source));
  }
  await fc.assert(fc.asyncProperty(fc.noBias(fc.constantFrom(...files)), mutation, trial), {
    numRuns: rounds(40),
    endOnFailure: true,
  });
});

test("a manifest that has lost a line is not taken for one with fewer files", async ({ source }) => {
  source.write(manyFiles("many", 800));
  const [{ name }, state] = [await source.take(), exactly(source.path)];
  await source.store.sh(`sed -i 3d .paddock/${name}/pages.json`);
  await source.snapshot("restore", name);
  expect(exactly(source.path)).toEqual(state);
});

test.for(["wipe.json", "undo.json"])("a damaged %s still keeps its snapshot", async (file, { source }) => {
  const where = { source: source.path, store: source.store.path };
  const { name } = await store.takeSnapshot(where);
  source.store.write({ [`.paddock/${name}/${file}`]: "", "../proj/README.md": "later" });
  await store.takeSnapshot(where, { keep: 1 });
  expect(source.names()).toEqual([name, expect.any(String)]);
});
