import { spawnSync } from "node:child_process";
import { Folder, isFolder, toBytePath } from "@paddock/sys";
import fc from "fast-check";
import { expect } from "vitest";
import { test } from "../../../test/fixtures/world.ts";
import { gitIgnoreRules } from "./ignore-rules.ts";
import { inWalkOrder, walk } from "./walk.ts";

const step = fc.constantFrom("a", "b", "*", "**", "*.x", "?", "à", "[ab]", "a*", "A", "*a*b*", "\\a", "a[/]b", "c.*");
const rule = fc
  .tuple(
    fc.constantFrom("", "", "!"),
    fc.constantFrom("", "/"),
    fc.array(step, { minLength: 1, maxLength: 3 }),
    fc.constantFrom("", "", "/", " ", "\r", "\r\r"),
  )
  .map(([not, anchor, steps, end]) => not + anchor + steps.join("/") + end);
const rules = fc.array(rule, { maxLength: 4 }).map((lines) => `${lines.join("\n")}\n`);

test("what is ignored is what git ignores", async ({ world }) => {
  const project = world.at("proj");
  for (const folder of ["", "a/", "a/a/", "a/b/", "b/", "b/à/"])
    project.write({ [`${folder}c.x`]: "", [`${folder}ab`]: "" });
  project.write({ "a/a/b": "", "a\r": "", à: "" });
  await project.git("init", "-q");
  fc.assert(
    fc.property(rules, rules, (top, inner) => {
      project.write({ ".gitignore": top, "a/.gitignore": inner });
      const args = ["-c", "core.ignoreCase=false", "ls-files", "-zo", "--exclude-standard"];
      const theirs = spawnSync("git", args, { cwd: project.path, env: world.env, encoding: "utf8" }).stdout;
      const ours = Folder.with(project.path, (root) => {
        const isIgnored = gitIgnoreRules(root);
        return walk(root, { choose: (path, stat) => path !== ".git" && !isIgnored(path, isFolder(stat)) }).tree;
      });
      const files = [...ours].filter(([, stat]) => !isFolder(stat)).map(([path]) => path);
      expect(files).toEqual(toBytePath(theirs).split("\0").filter(Boolean).sort(inWalkOrder));
    }),
    { numRuns: 200 },
  );
});
