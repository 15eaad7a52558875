import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { harmlessConfig } from "./harmless-config.ts";

const context = { isSafeRemote: (path: string) => !path.includes("sandbox"), isWatchedFolder: () => false };
const kept = (before: string, after: string) =>
  harmlessConfig(Buffer.from(before), Buffer.from(after), context).toString();
const MINE = "# mine\n[core]\n\tpager = less\n";

test.for([
  ["https://example.invalid/a.git", true],
  ["git@example.invalid:a/b.git", true],
  ["ssh://git@example.invalid:22/a", true],
  ["/srv/a.git", true],
  ["/sandbox/a.git", false],
  ["file:///sandbox/a.git", false],
  ["~/a.git", false],
  ["ext::sh -c evil", false],
  ["helper::x", false],
  ["helper://x", false],
  ["ssh://-oProxyCommand=evil/a", false],
  ["-oProxyCommand=evil:a", false],
])("a new remote at %s is harmless: %s", ([url, isHarmless]) => {
  const after = `${MINE}[remote "new"]\n\turl = ${url}\n`;
  expect(kept(MINE, after)).toBe(isHarmless ? after : MINE);
});

test("a setting of the user's that a run removes comes back, and a remote does not", () => {
  expect(kept(MINE, "")).toBe(MINE);
  expect(kept(`${MINE}[remote "a"]\nurl = /a\n`, MINE)).toBe(MINE);
});

test("whatever a run appends, git finds no program in what is kept but the user's own", () => {
  const piece = fc.constantFrom(
    ...[
      "[core]",
      "[user]",
      '[branch "a"]',
      "[core.x]",
      '[user "\\"]',
      "name = a",
      "pager = evil",
      "PAGER=evil",
      "merge",
    ],
    ...["\n", "\n", "\n", "\r", "\r\n", "\\", '"', "#", ";", " ", "\t", "\v", "\0", "\ufeff"],
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12, size: "max" }), (pieces) => {
      const input = kept(MINE, MINE + pieces.join(""));
      const { stdout } = spawnSync("git", ["config", "-f", "-", "--get-all", "core.pager"], { input, cwd: "/" });
      expect(stdout.toString()).toBe("less\n");
    }),
    { numRuns: 200 },
  );
});
