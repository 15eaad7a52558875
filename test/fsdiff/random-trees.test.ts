import * as fs from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { forkOf, test } from "../fixtures/world.ts";
import { noise, numbered, patchOf } from "./round-trip.ts";

const NAMES = ["a", "b", "dir", "a b", 'q"\\', "tab\t", "new\nline", "-x", "caf\xc3\xa9", " end "];
// macOS refuses a name that is not UTF-8, and ignores case.
if (process.platform === "linux") NAMES.push("\xff\xfe", "A");

const path = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
const piece = fc.constantFrom("\n", "\r\n", "x\n", "}\n", "-- y\n", "\\ z", "\xe9", "\xef\xbb\xbf", numbered(9));
const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));
const binary = fc.nat(3000).map((length) => `\0${noise(length, `${length % 3}`).toString("latin1")}`);
const entry = fc.oneof(
  { weight: 5, arbitrary: fc.record({ bytes: fc.oneof(text, text, binary), mode: fc.constantFrom(0o644, 0o755) }) },
  { weight: 1, arbitrary: fc.record({ link: fc.constantFrom("a", "dir", "../nowhere", "a b\n") }) },
);
const edit = fc.record({
  kind: fc.constantFrom("put", "replace", "nest", "delete", "splice", "splice", "chmod", "move", "move and splice"),
  which: fc.nat(),
  at: fc.nat(),
  cut: fc.nat(30),
  path,
  entry,
  text,
});

/** Puts an entry in a model of a tree, in the place of whatever is in its way. */
function put(tree, path, entry) {
  for (const other of tree.keys()) if (other.startsWith(`${path}/`) || path.startsWith(`${other}/`)) tree.delete(other);
  tree.set(path, entry);
}

function edited(start, edits) {
  const tree = new Map(start);
  for (const { kind, which, at, cut, path, entry, text } of edits) {
    let [chosen, old] = [...tree][which % tree.size] ?? [path, entry];
    if (kind.includes("splice") && !old.link) {
      const from = at % (old.bytes.length + 1);
      old = { ...old, bytes: old.bytes.slice(0, from) + text + old.bytes.slice(from + cut) };
    }
    if (kind === "chmod") old = { ...old, mode: old.mode ^ 0o111 };
    if (kind === "delete" || kind.includes("move")) tree.delete(chosen);
    if (kind === "put") put(tree, path, entry);
    else if (kind === "replace") put(tree, chosen.split("/")[0], entry);
    else if (kind === "nest") put(tree, `${chosen}/in`, old);
    else if (kind !== "delete") put(tree, kind.includes("move") ? path : chosen, old);
  }
  return tree;
}

function writeTree(root, tree) {
  const native = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
  fs.mkdirSync(root, { recursive: true });
  for (const name of fs.readdirSync(root, "latin1")) if (name !== ".git") fs.rmSync(native(name), { recursive: true });
  for (const [path, { bytes, mode, link }] of tree) {
    fs.mkdirSync(native(path.slice(0, path.lastIndexOf("/") + 1)), { recursive: true });
    if (link) fs.symlinkSync(link, native(path));
    else fs.writeFileSync(native(path), bytes, { encoding: "latin1", mode });
  }
}

test("for random trees and edits, the pipe and --apply both reproduce the fork", async ({ world }) => {
  let round = 0;
  const trees = fc.array(fc.tuple(path, entry), { maxLength: 15, size: "max" });
  const property = fc.asyncProperty(trees, fc.array(edit, { minLength: 1, maxLength: 12 }), async (entries, edits) => {
    const start = new Map();
    for (const [path, entry] of entries) put(start, path, entry);
    const [source, copy] = [world.home.at(`${++round}/source`), world.home.at(`${round}/copy`)];
    for (const place of [source, copy]) writeTree(place.path, start);
    if (round % 2) for (const place of [source, copy]) await place.git("init", "-q");
    const fork = await forkOf(source);
    writeTree(fork.path, edited(start, edits));

    const patch = await patchOf(source, fork.path);
    expect(await patchOf(world, copy.path, fork.path)).toBe(patch);
    await copy.run("git", "apply", "--allow-empty", { input: Buffer.from(patch, "latin1") });
    expect(readTree(copy.path)).toEqual(readTree(fork.path));
    await source.run("fsdiff", "--apply", fork.path);
    expect(readTree(source.path)).toEqual(readTree(fork.path));
  });
  await fc.assert(property, { numRuns: 30 });
}, 600_000);
