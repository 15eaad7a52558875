import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { resolveLinks } from "./resolve-links.ts";

test("a path that exists resolves as the kernel resolves it, and the links on its way are told", () => {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "links-")));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  fs.mkdirSync(`${root}/a/b`, { recursive: true });
  const links = { down: "a/b", "a/up": "..", "a/b/far": `${root}/down`, loop: "loop", gone: "a/new" };
  for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, `${root}/${path}`);

  fc.assert(
    fc.property(fc.array(fc.constantFrom("a", "b", "down", "up", "far", "loop", "gone", "..", ".", "")), (names) => {
      const path = [root, ...names].join("/");
      const found = resolveLinks(path);
      expect(found.exists).toBe(fs.existsSync(path));
      if (found.exists) expect(found.path).toBe(fs.realpathSync.native(path));
    }),
    { numRuns: 500 },
  );
  const gone = { path: `${root}/a/new/x`, exists: false, links: [{ path: `${root}/gone`, target: "a/new" }] };
  expect(resolveLinks(`${root}/gone/x`)).toEqual(gone);
});
