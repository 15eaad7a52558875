import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isWithin } from "@paddock/sys";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { decidingRule } from "../rules.ts";
import { grantsOnHost } from "./grants.ts";
import { liveRules, narrowsWritable } from "./live-rules.ts";

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "paddock-")));
afterAll(() => fs.rmSync(root, { recursive: true }));

const folders = ["", "a", "a/b", "a/b/c", "ab"].map((name) => join(root, name));
const files = folders.flatMap((folder) => [join(folder, "f"), join(folder, "g")]);
for (const folder of folders) fs.mkdirSync(folder, { recursive: true });
for (const file of files) fs.writeFileSync(file, "");

const policies = fc.array(
  fc.record({ path: fc.constantFrom(...folders, ...files), access: fc.constantFrom("read", "write", "hidden") }),
);
const accessTo = (rules, path) => decidingRule({ rules }, path)?.access ?? "hidden";

test("leaving out the rules that make no difference makes none", () => {
  fc.assert(
    fc.property(policies, (rules) => {
      const live = liveRules(rules);
      for (const path of [...folders, ...files]) expect(accessTo(live, path)).toBe(accessTo(rules, path));
    }),
  );
});

test("Landlock alone gives each file just the access that the policy does, and lists no hidden folder", () => {
  fc.assert(
    fc.property(policies, (rules) => {
      const live = liveRules(rules);
      fc.pre(!live.some(narrowsWritable));
      const grants = grantsOnHost(live);
      const rightsAt = (path) => grants.filter((grant) => isWithin(path, grant.path)).map(({ rights }) => rights);
      for (const file of files) {
        const strongest = ["write", "read"].find((rights) => rightsAt(file).includes(rights));
        expect(strongest ?? "hidden").toBe(accessTo(rules, file));
      }
      for (const folder of folders) if (accessTo(rules, folder) === "hidden") expect(rightsAt(folder)).toEqual([]);
    }),
    { numRuns: 300 },
  );
});
