import * as fs from "node:fs";
import { Failure } from "@paddock/cli";
import { Folder } from "@paddock/sys";
import fc from "fast-check";
import { expect } from "vitest";
import { damaged } from "../../../test/fixtures/damage.ts";
import { test } from "../../../test/fixtures/world.ts";
import { blobOf, indexForCopy, readIndex, sizeOf, tracks } from "./index-file.ts";

const indexOf = (project) => Folder.with(`${project.path}/.git`, (gitDir) => readIndex(gitDir, "sha1"));

test.for([2, 3, 4])("an index of version %i is read as git reads it, or refused", async (version, { project }) => {
  const name = fc.string({
    unit: fc.constantFrom("a", "b", " ", "\n", "é", "c".repeat(40)),
    minLength: 1,
    maxLength: 5,
  });
  for (const [folder, file] of fc.sample(fc.tuple(name, name), 30)) project.write({ [`${folder}/${file}`]: file });
  await project.sh(`git add ${version === 3 ? "-N" : ""} .; git update-index --index-version ${version}`);
  const listed = await project.run("git", "ls-files", "-z", { encoding: "latin1" });
  expect(indexOf(project).paths).toEqual(listed.stdout.split("\0").slice(0, -1));

  const file = `${project.path}/.git/index`;
  fc.assert(
    fc.property(damaged(fs.readFileSync(file)), (bytes) => {
      fs.writeFileSync(file, bytes);
      try {
        const index = indexOf(project);
        for (const path of index.paths) for (const ask of [tracks, sizeOf, blobOf]) ask(index, path);
        const copy = { ctime: 1, ctimeRest: 0, mtime: 1, mtimeRest: 0, inode: 1, sourceCtime: 1, sourceInode: 1 };
        expect(indexForCopy(index, () => copy, { uid: 0, gid: 0 }).length).toBe(bytes.length);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        expect(error.problem).toBe("is damaged");
      }
    }),
  );
});
