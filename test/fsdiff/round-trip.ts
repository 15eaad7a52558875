import { createHash } from "node:crypto";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";

/** Bytes that do not compress, the same in every run. */
export const noise = (length: number, seed = ""): Buffer =>
  createHash("shake256", { outputLength: length }).update(seed).digest();

export const numbered = (count: number, word = "line"): string =>
  Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`).join("");

export const patchOf = async (place, ...args): Promise<string> =>
  (await place.run("fsdiff", ...args, { encoding: "latin1", stripFinalNewline: false })).stdout;

/** Shows that the pipe, its reverse and --apply each do their job, and returns the patch. */
export async function expectRoundTrip(project, fork): Promise<string> {
  const [start, goal] = [readTree(project.path), readTree(fork.path)];
  const copy = project.at(`${project.path}-copy`);
  await project.run("cp", "-a", project.path, copy.path);
  const patch = await patchOf(project, fork.path);
  const input = Buffer.from(patch, "latin1");
  await copy.run("git", "apply", "--allow-empty", { input });
  expect(readTree(copy.path)).toEqual(goal);
  await copy.run("git", "apply", "--allow-empty", "-R", { input });
  expect(readTree(copy.path)).toEqual(start);
  await project.run("rm", "-rf", copy.path);

  await project.run("fsdiff", "--apply", fork.path);
  expect(readTree(project.path)).toEqual(goal);
  return patch;
}
