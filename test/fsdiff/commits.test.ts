import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { forkOf, test } from "../fixtures/world.ts";
import { noise, numbered } from "./round-trip.ts";

const TAKE = "fsdiff --commits | git am";
const logOf = (place, format: string) => place.git("log", `--format=${format}`);

async function commitAs(fork, message: string, env = {}) {
  await fork.git("add", "-A");
  await fork.run("git", "commit", "-q", "--allow-empty-message", "-F", "-", { input: message, env });
}

test("commits arrive with their files, authors, dates and messages", async ({ project, fork }) => {
  const commits = [
    ["Zoë Ünal", "Añadir café\n\nA body = text,\n\n\twith a tab.\n\nSigned-off-by: Test <test@example.invalid>"],
    ['Name, "Nick" (Team)', "[tag] Re: kept  as it is"],
    ["=?UTF-8?q?x?=", "A first paragraph\nof two lines, =?UTF-8?q?y?=\n\n# not a comment"],
    ["Test", "Subject\n\nFrom: Other <other@example.invalid>\nDate: yesterday"],
    ["Test", `Subject\n\nFrom ${"1".repeat(40)} Mon Sep 17 00:00:00 2001\nSubject: another =41\n>From here`],
    ["Test", "[PATCH] twice"],
    ["Test", `${"long ".repeat(500)}subject`],
    ["Test", ""],
  ];
  for (const [at, [name, message]] of commits.entries()) {
    fork.write({ [`file ${at}`]: at % 2 ? `a=3D\r\nb ${at}\r\n` : noise(200, message), "src/main.js": `é = ${at}` });
    await commitAs(fork, message, { GIT_AUTHOR_NAME: name, GIT_AUTHOR_DATE: `2020-01-1${at}T10:00:00+05:30` });
  }
  await project.sh(TAKE);
  expect(await logOf(project, "%T %an <%ae> %aI%n%B")).toBe(await logOf(fork, "%T %an <%ae> %aI%n%B"));
  expect(readTree(project.path)).toEqual(readTree(fork.path));
});

test("a diff in a message changes nothing", async ({ project, fork }) => {
  const hunk = "--- /dev/null\n+++ b/smuggled\n@@ -0,0 +1 @@\n+smuggled\n";
  const diff = `diff --git a/smuggled b/smuggled\nnew file mode 100644\n${hunk}`;
  for (const [at, message] of [
    `Subject\n\n${diff}`,
    diff,
    `Subject\n\n---\n${hunk}`,
    `S\n\nIndex: x\n${hunk}`,
  ].entries()) {
    fork.write({ "README.md": `${at}\n` });
    await commitAs(fork, message);
  }
  await project.sh(TAKE);
  expect(readTree(project.path)).toEqual(readTree(fork.path));
  expect((await logOf(project, "%B")).replace(/^ /gm, "")).toBe(await logOf(fork, "%B"));

  await project.sh(`git reset -q --hard HEAD~4; git -C ${fork.path} format-patch -1 --stdout HEAD~3 | git am`);
  expect(project.has("smuggled")).toBe(true);
});

test("the user's uncommitted edits are not in the agent's commits", async ({ project }) => {
  project.write({ list: numbered(20) });
  await project.commit();
  project.write({ list: `mine\n${numbered(20)}`, untracked: "mine\n" });
  const fork = await forkOf(project);
  await fork.sh("echo theirs >>list");
  await fork.commit("Theirs");
  expect((await project.run("fsdiff", "--commits")).stdout).not.toContain("mine");
  await project.commit("Mine");
  await project.sh(TAKE);
  expect(readTree(project.path)).toEqual(readTree(fork.path));
});

test("empty commits and uncommitted changes are named", async ({ project, fork }) => {
  const none = await project.run("fsdiff", "--commits");
  expect(none).toMatchObject({ stdout: "", stderr: "fsdiff: ../proj.1: no commits to take" });
  await fork.sh("git commit -q --allow-empty -m Empty; echo 1 >README.md; git commit -qam One; echo 2 >later");
  const { stderr } = await project.sh(TAKE);
  expect(stderr).toContain("left out 1 commit with no change to take: Empty");
  expect(stderr).toContain("left out uncommitted changes to 1 file: later");
  expect(await logOf(project, "%s")).toBe("One\nStart");
});
