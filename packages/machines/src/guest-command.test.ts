import { execFileSync } from "node:child_process";
import { shellLine } from "@paddock/cli";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CARRIER, invocationOf } from "./guest-command.ts";
import { runProgram } from "./programs.ts";
import { traceWith } from "./trace.ts";

const word = fc.string({ unit: fc.constantFrom(..."aZ0 \t\n'\"\\$`*~#;=%/-!{}é") });

test("a shell reads any words back unchanged", () => {
  const property = fc.property(fc.array(word, { minLength: 1 }), (words) => {
    const printed = execFileSync("sh", ["-c", shellLine(["printf", "%s\\0", ...words])], { encoding: "utf8" });
    expect(printed.split("\0").slice(0, -1)).toEqual(words);
  });
  fc.assert(property, { numRuns: 40 });
});

const here = { argv: (words: string[]) => words, ownStatuses: [] };

test("any value travels in a variable that sudo lets through", async () => {
  const property = fc.asyncProperty(word, async (value) => {
    const invocation = invocationOf(here, { command: ["printenv", "VALUE"], cwd: "/", env: { VALUE: value } });
    expect(invocation.env[CARRIER]).not.toMatch(/[/%]/);
    expect((await runProgram(invocation)).stdout).toBe(`${value}\n`);
  });
  await fc.assert(property, { numRuns: 40 });
});

test("a variable's name cannot be a script, and its size is limited", () => {
  expect(() => invocationOf(here, { command: ["true"], env: { "A;id": "" } })).toThrow("not a usable variable");
  expect(() => invocationOf(here, { command: ["true"], env: { A: "x".repeat(2 ** 17) } })).toThrow("120 KiB");
});

test("an answer without end is cut off, and one of blanks is quoted in no time", async () => {
  await expect(runProgram(["yes"], { timeout: 600_000 })).rejects.toThrow("more than 4 MiB");
  await expect(runProgram(["sh", "-c", "printf 'a%9000000sb' ''; false"])).rejects.toThrow(/ b$/);
});

test("the trace shows a program and its result, and no secret", async () => {
  const lines = [];
  traceWith((line) => lines.push(line));
  const command = ["sh", "-c", 'echo "got $TOKEN"; exit 3', "http://me:hunter2@proxy", "--api-key=abc123"];
  await runProgram(invocationOf(here, { command, cwd: "/", env: { TOKEN: "s3cr3t-value" } }), { mayFail: true });
  traceWith(undefined);
  expect(lines.slice(1)).toEqual([expect.stringMatching(/^sh: status 3, \d+ ms$/), "  got ***"]);
  expect(lines[0]).toContain("@proxy");
  expect(lines.join()).not.toMatch(/s3cr3t|hunter2|abc123/);
});
