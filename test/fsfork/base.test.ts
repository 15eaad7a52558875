import { expect } from "vitest";
import { forkOf, test } from "../fixtures/world.ts";

const long = (word: string) => Array.from({ length: 3000 }, (_, number) => `${word} ${number}\n`).join("");

const packedBytes = async (project) => Number((await project.sh("cat ../.proj.1.base/packs/*/* | wc -c")).stdout);

/** Adds a line to each file. The patch is just those lines only if the base has each file right. */
async function expectRightBase(fork, ...files: string[]) {
  const { stdout } = await fork.sh(`for file in ${files.join(" ")}; do echo more >> $file; done; fsdiff -U0`);
  expect(stdout.split("\n").filter((line) => /^[-+](?!\+\+|--)/.test(line))).toEqual(files.map(() => "+more"));
}

test("a file that is a blob of the history is not kept again, and outlives the source", async ({ project }) => {
  project.write({ packed: long("packed") });
  await project.sh("git add -A; git commit -qm Add; git gc -q");
  project.write({ loose: long("loose"), "nested/file": long("nested") });
  await project.sh("git add loose; cd nested; git init -q; git add -A; git commit -qm Add");
  const fork = await forkOf(project);
  expect(await packedBytes(project)).toBeLessThan(1000);
  await project.sh("rm -rf .git *");
  await expectRightBase(fork, "loose", "nested/file", "packed");
});

test("a file that git takes for clean is kept if its blob differs or is missing", async ({ project }) => {
  const files = { crlf: long("a").replaceAll("\n", "\r\n"), filtered: long("b"), hidden: long("c"), lost: long("d") };
  project.write({ ...files, ".gitattributes": "crlf text\nfiltered filter=upper\n" });
  await project.sh(`git config filter.upper.clean 'tr b B'; git add -A; git commit -qm Add
    git update-index --assume-unchanged hidden; sed -i s/c/C/ hidden
    rm -f .git/objects/$(git rev-parse :lost | sed 's,..,&/,')`);
  await expectRightBase(await forkOf(project), ...Object.keys(files));
});

test("a refresh finds new places for contents whose history the source has dropped", async ({ project }) => {
  project.write({ kept: long("kept"), dropped: long("dropped"), "nested/file": long("nested") });
  await project.sh("git add kept dropped; git commit -qm Add; cd nested; git init -q; git add -A; git commit -qm Add");
  const fork = await forkOf(project);
  await project.sh(`git rm -q --cached dropped; git commit -q --amend -m Less; rm -rf nested/.git
    git reflog expire --expire=now --all; git gc -q --prune=now; fsfork --refresh ../proj.1`);
  expect(await packedBytes(project)).toBeLessThan(long("dropped").length + long("nested").length + 1000);
  await expectRightBase(fork, "dropped", "kept", "nested/file");
});

test("an object that is damaged through the source gives no patch, and a way out", async ({ project }) => {
  project.write({ file: long("line") });
  await project.sh("git add file");
  const fork = await forkOf(project);
  await project.sh(`object=.git/objects/$(git rev-parse :file | sed 's,..,&/,'); chmod u+w $object
    printf damage | dd of=$object bs=1 seek=900 conv=notrunc; echo more >> ../proj.1/file`);
  const { stdout, stderr, exitCode } = await project.run("fsdiff", fork.path, { reject: false });
  expect([stdout.includes("+more"), exitCode]).toEqual([false, 1]);
  expect(stderr).toMatch(/is damaged.*`fsdiff \. \.\.\/proj\.1`/s);
});
