import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { parseBundle } from "./bundle-file.ts";
import { installEntry } from "./entries.ts";
import { mirrorVariables } from "./mirrors.ts";
import { planInstall } from "./plan.ts";

const catalogue = (files: Record<string, string>) =>
  new Map(Object.entries(files).map(([name, text]) => [name, () => parseBundle(name, text, name, true)]));

test("each bundle is planned once, after all that it needs", () => {
  const needsOfEach = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(needsOfEach, fc.array(fc.nat()), (needs, picks) => {
      const files = needs.map((some, at) => [
        `b${at}`,
        `# needs: ${at ? some.map((n) => `b${n % at}`).join(" ") : ""}`,
      ]);
      const entries = picks.map((n) => `b${n % needs.length}`);
      const { steps } = planInstall(entries, catalogue(Object.fromEntries(files)));
      const names = steps.map(({ bundle }) => bundle.name);
      expect(names).toEqual([...new Set([...names, ...entries])]);
      for (const [at, { bundle }] of steps.entries())
        expect(names.slice(0, at)).toEqual(expect.arrayContaining(bundle.needs));
    }),
  );
});

test("bundles that need each other are refused", () => {
  expect(() => planInstall(["a"], catalogue({ a: "# needs: b", b: "# needs: a" }))).toThrow("a > b > a: these");
});

test("a need is met by the config's version, which stays the default", () => {
  const all = catalogue({ node: "# version: yes", any: "# needs: node", old: "# needs: node:18" });
  const versionsOf = (...entries: string[]) => planInstall(entries, all).steps[0]?.versions;
  expect(versionsOf("any")).toEqual([""]);
  expect(versionsOf("any", "node:20")).toEqual(["20"]);
  expect(versionsOf("node:20", "old")).toEqual(["18", "20"]);
});

test("a package takes one version", () => {
  expect(planInstall(["apt:jq", "apt:jq=1", "apt:jq"], new Map()).packages).toEqual(["jq=1"]);
  expect(() => planInstall(["apt:jq=1", "apt:jq=2"], new Map())).toThrow("both jq=1 and jq=2");
});

test("a bundle's file reads the same however it was saved", () => {
  const clean = parseBundle("x", "# needs: rust apt:jq\n# user: root\ntrue\n", "x", true);
  const saved = parseBundle("x", "\ufeff #Needs : Rust,  APT: jq \r\n#USER:Root\r\ntrue\r\n", "x", true);
  expect({ ...saved, script: "" }).toEqual({ ...clean, script: "" });
  expect(saved.script).not.toMatch(/[\r\ufeff]/);
  expect(() => parseBundle("x", "\n# user: rot", "x.sh", true)).toThrow("x.sh:2: user must be one of");
});

test.for([" NodeJS : 20 ", { nodejs: 20 }, "nodejs:20"])("%j is an entry for Node 20", (given) => {
  expect(v.parse(installEntry, given)).toBe("nodejs:20");
});

test("no part of a login is left in a mirror's address", () => {
  fc.assert(
    fc.property(fc.string(), fc.constantFrom("", "/simple", ":8443/@scope"), (password, rest) => {
      const { PIP_INDEX_URL } = mirrorVariables({
        PIP_INDEX_URL: `https://me:${encodeURIComponent(password)}@mirror.test${rest}`,
      });
      expect(PIP_INDEX_URL).toBe(`https://mirror.test${rest}`);
    }),
  );
});
