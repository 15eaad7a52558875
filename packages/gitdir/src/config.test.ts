import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged } from "../../../test/fixtures/damage.ts";
import { formatConfig, parseConfig } from "./config.ts";
import { configForCopy } from "./config-for-copy.ts";

const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });

function readByGit(input: Buffer) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const { status, stdout } = spawnSync("git", ["config", "-z", "--list", "--file", "-"], { input, env, cwd: "/" });
  if (status !== 0) return undefined;
  return Array.from(stdout.toString("latin1").matchAll(/([^\n\0]+)(?:\n([^\0]*))?\0/g), ([, key, value]) => ({
    key,
    value: value ?? null,
  }));
}

test("settings that are written are read back the same, by git too", () => {
  const key = textOf("a", "B", ".", '"', "\\", " ", "\xe9", "]").map((middle) => `section.${middle}.name`);
  const value = fc.option(textOf("a", " ", "\t", "\n", '"', "\\", "#", ";", "\xa0", "="));
  fc.assert(
    fc.property(fc.array(fc.record({ key, value }, { noNullPrototype: true })), (settings) => {
      expect(parseConfig(formatConfig(settings), "config")).toEqual(settings);
      expect(readByGit(formatConfig(settings))).toEqual(settings);
    }),
  );
});

test("a file as people write it is read as git reads it, or refused where git refuses", () => {
  const header = fc.constantFrom("[core]", '[Remote "A.b"]', "[old.Style]", "[a] b = 1", "# note", "", "[broken");
  const line = textOf("a", " ", '"', "\\", "\\\n", "#", "n", "\xe9").map((value) => `  Key-1 =${value}`);
  const lines = fc.array(fc.oneof(header, line, fc.constant("\tflag")), { maxLength: 4 });
  fc.assert(
    fc.property(fc.constantFrom("", "\xef\xbb\xbf"), lines, fc.constantFrom("\n", "\r\n"), (mark, body, end) => {
      const file = Buffer.from(`${mark}[s]${end}${body.join(end)}`, "latin1");
      const theirs = readByGit(file);
      if (theirs) expect(parseConfig(file, "config")).toEqual(theirs);
      else expect(() => parseConfig(file, "config")).toThrow(/line \d/);
    }),
    { numRuns: 200 },
  );
});

test.for([
  ["https://user:p@ss@host/a", "https://host/a"],
  ["ssh://git:word@host/a", "ssh://git@host/a"],
  ["git+ssh://git@host/a", "git+ssh://git@host/a"],
  ["git@host:a", "git@host:a"],
  ["https://user:a/b@host/c", "https://host/c"],
  ["https://host:8080/a@b", "https://host:8080/a@b"],
  ["https://host/a@b", "https://host/a@b"],
  ["https://host/a?private_token=x", "https://host/a"],
])("the remote %s is copied as %s", ([value, expected]) => {
  expect(configForCopy([{ key: "remote.secret.url", value }]).at(-1)).toEqual({
    key: "remote.secret.url",
    value: expected,
  });
});

test("any bytes are refused by their line, or give a copy that reads back the same", () => {
  const sound = Buffer.from(
    '[core]\n\tbare = false\n[remote "a.b"]\n\turl = "https://me:word@host/a" # note\n\tflag\n',
  );
  fc.assert(
    fc.property(damaged(sound), (file) => {
      let copy: ReturnType<typeof configForCopy>;
      try {
        copy = configForCopy(parseConfig(file, "config"));
      } catch (error) {
        return void expect(error.problem).toMatch(/^line \d/);
      }
      expect(parseConfig(formatConfig(copy), "config")).toEqual(copy);
    }),
  );
});
