import * as fs from "node:fs";
import { Folder } from "@paddock/sys";
import fc from "fast-check";
import { expect } from "vitest";
import { damaged } from "../../../test/fixtures/damage.ts";
import { test } from "../../../test/fixtures/world.ts";
import { findObjects } from "./pack-index.ts";
import { readBlob } from "./read-blob.ts";

/** Stores versions of a text that git packs as chains of deltas, and noise that does not shrink. */
async function storeBlobs(project, lines: number) {
  const text = fc.sample(fc.uuid(), lines);
  const versions = Array.from({ length: 12 }, (_, number) => {
    text.splice(number * 7, 2, `version ${number}`);
    return Buffer.from(text.join("\n"));
  });
  versions.push(Buffer.from(fc.sample(fc.nat(255), 5000)));
  project.write(Object.fromEntries(versions.map((bytes, number) => [`v${number}`, bytes])));
  await project.commit();
  const ids = await project.git("rev-parse", ...versions.map((_, number) => `HEAD:v${number}`));
  return new Map(ids.split("\n").map((id, number) => [id, versions[number]]));
}

const readAll = (project, blobs) =>
  Folder.with(`${project.path}/.git/objects`, (objects) => {
    const places = findObjects(objects, ["0".repeat(40), ...blobs.keys()], () => true);
    return [...places].map(([id, place]) => readBlob(objects, place, blobs.get(id).length)?.equals(blobs.get(id)));
  });

test("a blob is read back however git has stored it", async ({ project }) => {
  const blobs = await storeBlobs(project, 4000);
  for (const script of [
    "true",
    "git repack -adfq",
    "git -c repack.useDeltaBaseOffset=false -c pack.compression=0 repack -adFq",
    // This makes an index with the offsets that only a pack of over 2 GB needs.
    "rm -f .git/objects/pack/*.{idx,rev}; git index-pack --index-version=2,12 .git/objects/pack/*.pack",
  ]) {
    await project.sh(script);
    expect(readAll(project, blobs)).toEqual(Array(blobs.size).fill(true));
  }
  expect(await project.git("verify-pack", "-s", (await project.sh("echo .git/objects/pack/*.idx")).stdout)).toContain(
    "chain length = 1",
  );
});

test("a damaged pack gives the right bytes, or none", async ({ project }) => {
  const blobs = await storeBlobs(project, 100);
  const name = (await project.sh("git repack -adfq; chmod u+w .git/objects/pack/*; echo $PWD/.git/objects/pack/*.pack"))
    .stdout;
  for (const file of [name.replace(/pack$/, "idx"), name]) {
    const sound = fs.readFileSync(file);
    fc.assert(
      fc.property(damaged(sound), (bytes) => {
        fs.writeFileSync(file, bytes);
        expect(readAll(project, blobs)).not.toContain(false);
      }),
    );
    fs.writeFileSync(file, sound);
  }
});
