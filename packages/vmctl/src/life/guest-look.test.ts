import fc from "fast-check";
import { expect, test } from "vitest";
import { agentsIn } from "./guest-look.ts";

const word = fc.oneof(fc.constantFrom("7", "1", "__proto__", " ", "\n", ") ", "9".repeat(600)), fc.string());
const text = fc.array(word, { maxLength: 30 }).map((words) => words.join(""));
const path = fc
  .tuple(fc.constantFrom("agents/*/selected", "agents/*/versions/7/ready", "running/*"), word)
  .map(([pattern, name]) => `/home/ubuntu/.vmctl/${pattern.split("*").join(name)}`);

test("whatever a guest's files hold, its agents come as short texts and whole numbers", async () => {
  const property = fc.asyncProperty(fc.dictionary(path, text), text, async (files, stat) => {
    const peek = async (_, [first]) => (first.startsWith("/proc") ? { [first]: stat } : files);
    const { agents, running } = await agentsIn({ vm: { name: "box" }, driver: { peek } });
    for (const { type, version } of agents) expect(Math.max(type.length, version.length)).toBeLessThanOrEqual(500);
    for (const { pid, cwd } of running) expect([pid % 1, typeof cwd]).toEqual([0, "string"]);
  });
  await fc.assert(property);
});
