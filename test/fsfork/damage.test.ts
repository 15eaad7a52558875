import * as fs from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { Failure } from "../../packages/cli/src/index.ts";
import { openFork, requireDisposable } from "../../packages/forks/src/index.ts";
import { damaged } from "../fixtures/damage.ts";
import { rounds } from "../fixtures/rounds.ts";
import { test } from "../fixtures/world.ts";

const LONG = { timeout: rounds(60_000) };

/** The fork holds work, so whatever is damaged, the answer is a refusal of ours. */
async function expectKept(path: string): Promise<void> {
  let fork: ReturnType<typeof openFork> | undefined;
  const attempt = async () => {
    fork = openFork(path);
    await requireDisposable(fork);
  };
  await expect(attempt().finally(() => fork?.close())).rejects.toBeInstanceOf(Failure);
}

test("a fork.json with any value in any field is refused, or keeps the fork's work", LONG, async ({ fork }) => {
  fork.write({ "README.md": "work\n", "new.txt": "work\n" });
  const file = `${fork.path}/../.proj.1.base/fork.json`;
  const sound = fs.readFileSync(file, "utf8");
  const placesIn = (value, way: string[]): string[][] =>
    Object.keys(typeof value === "object" ? value : {}).flatMap((key) => [
      [...way, key],
      ...placesIn(value[key], [...way, key]),
    ]);
  const value = fc.oneof(fc.constantFrom(undefined, null, "", 1, [], [null], [{}], {}), fc.jsonValue({ maxDepth: 2 }));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...placesIn(JSON.parse(sound), [])), value, (way, other) => {
      const record = JSON.parse(sound);
      way.slice(0, -1).reduce((outer, key) => outer[key], record)[way.at(-1)] = other;
      fs.writeFileSync(file, JSON.stringify(record));
      return expectKept(fork.path);
    }),
  );
});

test("a fork with a commit is kept however its refs are damaged", LONG, async ({ fork }) => {
  await fork.sh(
    "git commit -q --allow-empty -m Work; git tag work; git pack-refs --all; git update-ref refs/heads/more @",
  );
  for (const name of ["HEAD", "packed-refs", "refs/heads/more"]) {
    const file = `${fork.path}/.git/${name}`;
    const sound = fs.readFileSync(file);
    for (const bytes of fc.sample(damaged(sound), rounds(4))) {
      fs.writeFileSync(file, bytes);
      await expectKept(fork.path);
    }
    fs.writeFileSync(file, sound);
  }
});
