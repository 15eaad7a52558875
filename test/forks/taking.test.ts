import fc from "fast-check";
import { describe, expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { forkOf, test } from "../fixtures/world.ts";

/** Thirty numbered lines, with some replaced. */
const text = (edits: Record<number, string> = {}) =>
  Array.from({ length: 30 }, (_, n) => `${edits[n] ?? `line ${n}`}\n`).join("");
const WAYS = {
  "the pipe": "fsdiff ../proj.1 | git apply --allow-empty",
  "a saved patch": "fsdiff ../proj.1 > ../saved; git apply --allow-empty ../saved",
  "--apply": "fsdiff --apply ../proj.1",
};
const patchOf = async (fork, ...args) => (await fork.run("fsdiff", ...args)).stdout;
const listOf = async (project) => (await project.run("fsfork", "-l")).stdout;

async function start(project) {
  project.write({ a: text(), b: text() });
  await project.commit();
  return forkOf(project);
}

describe.for(Object.entries(WAYS))("after work is taken by %s", ([, take]) => {
  test("the next patch holds only what is new, and --all everything", async ({ project }) => {
    const fork = await start(project);
    fork.write({ a: text({ 3: "first" }), added: "new\n" });
    await project.sh(take);
    fork.write({ a: text({ 3: "second" }) });
    expect(await patchOf(fork, "-U0")).toMatch(/^diff --git a\/a b\/a\n(.*\n){4}-first\n\+second$/);
    expect(await patchOf(fork, "--all", "--name-status")).toBe("M\ta\nA\tadded");
    await project.sh(take);
    expect(readTree(project.path)).toEqual(readTree(fork.path));
    expect(await listOf(project)).toMatch(/ applied$/);
  });

  test("the user's own edits to the same file do not hide that it arrived", async ({ project }) => {
    const fork = await start(project);
    project.write({ a: text({ 20: "user" }) });
    fork.write({ a: text({ 3: "first" }) });
    await project.sh(take);
    fork.write({ a: text({ 3: "second" }) });
    await project.sh(take);
    expect(project.read("a")).toBe(text({ 3: "second", 20: "user" }));
  });

  test("what the agent undoes afterwards is a change too", async ({ project }) => {
    const fork = await start(project);
    await fork.sh("echo x >> a; echo new > added; rm b");
    await project.sh(take);
    await fork.sh("git checkout -q a b; rm added");
    await project.sh(take);
    expect(await project.git("status", "-s")).toBe("");
  });

  test("a hunk or a file that the user reverted does not come back, and keeps the fork", async ({ project }) => {
    const fork = await start(project);
    fork.write({ a: text({ 3: "kept", 12: "kept too", 20: "unwanted" }), b: text({ 5: "unwanted" }) });
    await project.sh(take);
    project.write({ a: text({ 3: "kept", 12: "kept too" }), b: text() });
    fork.write({ a: text({ 3: "again", 12: "kept too", 20: "unwanted" }) });
    await fork.run("fsdiff", "--apply");
    expect([project.read("a"), project.read("b")]).toEqual([text({ 3: "again", 12: "kept too" }), text()]);
    expect((await project.run("fsfork", "--prune")).stderr).toContain("2 files applied and since undone (a, b)");
  });

  test("a new file that the user goes on editing is merged, not added again", async ({ project }) => {
    const fork = await start(project);
    fork.write({ added: text() });
    await project.sh(take);
    project.write({ added: text({ 2: "user" }) });
    fork.write({ added: text({ 25: "agent" }) });
    await project.sh(take);
    expect(project.read("added")).toBe(text({ 2: "user", 25: "agent" }));
  });

  test("work that was overwritten keeps the fork, until a commit of the source holds it", async ({ project }) => {
    const fork = await start(project);
    fork.write({ a: text({ 3: "agent" }) });
    await project.sh(`${take}; fsfork -l`);
    project.write({ a: text({ 3: "another attempt" }) });
    expect((await project.run("fsfork", "--prune")).stderr).toContain("1 file applied and since overwritten (a)");
    await project.sh("git switch -qc kept; cp ../proj.1/a a; git commit -qam Keep; git switch -q main");
    expect((await project.run("fsfork", "--prune")).stdout).toBe("../proj.1");
  });

  test("the source follows the fork through any series of edits", async ({ project }) => {
    const fork = await start(project);
    const contents = fc.option(fc.dictionary(fc.constantFrom("2", "3", "15", "29"), fc.constantFrom("x", "y")), {
      freq: 4,
    });
    const round = fc.tuple(
      fc.dictionary(fc.constantFrom("a", "b", "c"), contents),
      fc.constantFrom("look", "take", "take"),
    );
    for (const [files, what] of fc.sample(round, 18)) {
      for (const [name, edits] of Object.entries(files))
        edits ? fork.write({ [name]: text(edits) }) : await fork.run("rm", "-f", name);
      await project.sh(what === "look" ? "fsdiff ../proj.1 | cat" : take);
      if (what === "take") expect(readTree(project.path)).toEqual(readTree(fork.path));
    }
  });
});

test("a patch that was only looked at comes again", async ({ project }) => {
  const fork = await start(project);
  fork.write({ a: text({ 3: "first" }) });
  const first = await patchOf(fork);
  project.write({ a: text({ 20: "user" }) });
  expect(await patchOf(fork)).toBe(first);
  expect(await listOf(project)).toContain("1 file not applied");
});

test("a patch that is saved and applied later counts from then", async ({ project }) => {
  const fork = await start(project);
  fork.write({ a: text({ 3: "first" }) });
  await project.sh("fsdiff ../proj.1 > ../saved.patch");
  fork.write({ a: text({ 3: "second" }) });
  await patchOf(fork);
  await project.git("apply", "../saved.patch");
  expect(await patchOf(fork)).toContain("-first\n+second");
});

test("what was left out of a patch that was applied in part comes again", async ({ project }) => {
  const fork = await start(project);
  fork.write({ a: text({ 3: "x", 20: "x" }), b: text({ 3: "y" }), added: "new\n" });
  await project.sh("fsdiff ../proj.1 | git apply --include=a");
  expect(await patchOf(fork, "--name-status")).toBe("A\tadded\nM\tb");
});

test("taking one attempt does not count as taking a like one", async ({ project }) => {
  const [first, second] = [await start(project), await forkOf(project)];
  first.write({ a: text({ 0: "import", 20: "one way" }), b: text({ 3: "same" }) });
  second.write({ a: text({ 0: "import", 20: "another way" }), b: text({ 3: "same" }) });
  await patchOf(second);
  await project.sh(WAYS["the pipe"]);
  expect(await patchOf(second)).toContain("+another way");
  expect((await project.run("fsfork", "--prune")).stdout).toBe("../proj.1");
});

test("the base stays right when the source is rewritten or deleted", async ({ project, world }) => {
  const fork = await start(project);
  await fork.sh("echo more >> a; rm b");
  const patch = await patchOf(fork);
  await world.home.sh("rm -rf proj");
  expect(await patchOf(fork)).toBe(patch);
  expect(patch).toContain("deleted file");
});

test("a file that the agent adds by force is in the patch though it is ignored", async ({ fork }) => {
  await fork.sh("echo x | tee forced.log other.log; git add -f forced.log");
  expect(await patchOf(fork, "--name-status")).toBe("A\tforced.log");
});

if (process.platform === "linux") {
  test("a patch that git was seen to apply stays taken, however much of it the user then undoes", async ({
    project,
  }) => {
    const fork = await start(project);
    fork.write({ a: text({ 3: "one", 12: "two", 20: "three" }) });
    await project.sh(WAYS["the pipe"]);
    project.write({ a: text({ 20: "3" }) });
    fork.write({ b: text({ 3: "next" }) });
    await project.sh(WAYS["the pipe"]);
    expect([project.read("a"), project.read("b")]).toEqual([text({ 20: "3" }), text({ 3: "next" })]);
  });

  test("a patch that went to a viewer is not taken when another attempt brings half of it", async ({ project }) => {
    const [first, second] = [await start(project), await forkOf(project)];
    first.write({ a: text({ 3: "fix" }) });
    second.write({ a: text({ 3: "fix", 20: "extra" }) });
    await project.at("src").sh("fsdiff ../../proj.2 | wc -l");
    await project.sh("fsdiff --apply ../proj.1; fsdiff --apply ../proj.2");
    expect(project.read("a")).toBe(second.read("a"));
  });

  test("when git refuses a patch, fsdiff names --apply", async ({ project }) => {
    (await start(project)).write({ a: text({ 3: "agent" }) });
    project.write({ a: text({ 5: "user" }) });
    expect((await project.sh(WAYS["the pipe"], { reject: false })).stderr).toContain("fsdiff --apply ../proj.1");
  });
}
