import { expect, test } from "vitest";
import { runCapped } from "../fixtures/capped.ts";

/** An expression that is past a limit, and what its failure says. */
const CASES = {
  'yaml("#".repeat(2 ** 18 + 1))': "is larger than 256 KiB",
  'yaml("[".repeat(200_000))': "nested more than 100 deep",
  'yaml("- ".repeat(100_000))': "nested more than 100 deep",
  'yaml("- &a0 x\\n" + times(200, (n) => "- &a" + (n + 1) + " [*a" + n + "]\\n"))': "nested more than 100 deep",
  'yaml(doubling("[x]", "[", "]"))': "larger than 4 MiB",
  'yaml(doubling("[]", "[", "]"))': "larger than 4 MiB",
  'yaml(doubling("{}", "{<<: [", "]}"))': "larger than 4 MiB",
  'yaml("- &a x\\n" + "- *a\\n".repeat(1001))': "more than 1000 aliases",
  'yaml("&a [*a]")': "an alias needs an anchor",
  'yaml("]".repeat(250_000))': "Unexpected",
  'parseSettings("a.yaml", doubling("[]", "[", "]"))': "is not valid YAML",
  'parseSettings("a.yaml", "a: b\\n".repeat(2 ** 17))': "is larger than 512 KiB",
  'parseSettings("a.json", "[".repeat(100_000) + "]".repeat(100_000))': "nested more than 100 deep",
  'parseSettings("a.toml", "a.".repeat(20_000) + "b = 1")': "nested more than 100 deep",
  'parseHosts("a.test,".repeat(10_001))': "at most 10000 words",
  'reachOf({ net: Array(10_001).fill("a.test") }, {})': "at most 10000 words",
  'parseHosts("a.".repeat(1e6))': "not a host name",
  'parseAnswer("hook", Buffer.alloc(2 ** 20 + 1))': "is larger than 1 MiB",
  'parseAnswer("hook", Buffer.from(JSON.stringify({ env: { A: "a".repeat(100_001) } })))': "longer than 100,000",
  'parseAnswer("hook", Buffer.from(\'{"env":\' + "[".repeat(1e5) + "]".repeat(1e5) + "}"))': "must be lines",
  'parseMessage(Buffer.from("[" + "{},".repeat(1e7) + "1]"))': "more than 2000000 values",
  'webAddress("http://a.test/" + "a".repeat(8192))': "longer than 8192",
  'readOperations(graphql("{a".repeat(9000) + "}".repeat(9000))) ?? fail("unread")': "unread",
  'readOperations(graphql("{" + "a ".repeat(400_000) + "}")) ?? fail("unread")': "unread",
  'profileName("a".repeat(65))': "up to 64",
};

test("each limit on what is typed or sent is refused with its reason, in a heap of 64 MB", async () => {
  const output = await runCapped(`
    import { parseSettings } from "./packages/agents/src/formats.ts";
    import { profileName } from "./packages/agents/src/profiles/profile.ts";
    import { parseMessage } from "./packages/bridges/src/browser/parse.ts";
    import { readOperations } from "./packages/bridges/src/gh/graphql.ts";
    import { parseAnswer } from "./packages/bridges/src/hooks/answer.ts";
    import { webAddress } from "./packages/bridges/src/open/address.ts";
    import { parseYaml, text } from "./packages/config/src/index.ts";
    import { reachOf } from "./packages/confine/src/network/reach.ts";
    import { parseHosts } from "./packages/proxy/src/index.ts";
    const yaml = (source) => parseYaml(source, "c.yaml", text);
    const graphql = (query) => Buffer.from(JSON.stringify({ query }));
    const fail = (message) => { throw new Error(message) };
    const times = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("");
    const doubling = (first, open, close) =>
      "- &a0 " + first + "\\n" + times(40, (n) => "- &a" + (n + 1) + " " + open + "*a" + n + ", *a" + n + close + "\\n");
    for (const job of [${Object.keys(CASES).map((expression) => `() => ${expression}`)}]) {
      try {
        job();
        console.log("taken");
      } catch ({ message, nextStep }) {
        console.log(message.slice(-100), nextStep);
      }
    }`);
  expect(output.split("\n")).toEqual(Object.values(CASES).map((words) => expect.stringContaining(words)));
});
