import fc from "fast-check";
import { expect, test } from "vitest";
import { withDefaults } from "./default-args.ts";
import { splitSshWords } from "./enter.ts";

const agent = { subcommands: { sessions: ["exec"], others: ["login"] } };

test.each([
  ["--key=a --url b -q", "--url=c go", "--key=a -q --url=c go"],
  ["--dirs a b --key c", "--dirs d", "--key c --dirs d"],
  ["--key=a prompt", "--key b", "prompt --key b"],
  ["--key a", "-- --key", "--key a -- --key"],
  ["--key a", "exec go", "exec --key a go"],
  ["exec --key a", "exec go", "exec --key a go"],
  ["--key a", "login", "login"],
])("the defaults %s and the arguments %s give %s", (defaults, given, expected) => {
  expect(withDefaults(agent, defaults.split(" "), given.split(" ")).join(" ")).toBe(expected);
});

test("the user's arguments come last and whole, and none of their options is given twice", () => {
  const words = fc.array(fc.constantFrom("--a", "--a=1", "--b", "-c", "x", "y z"));
  fc.assert(
    fc.property(words, words, (defaults, given) => {
      const all = withDefaults(agent, defaults, given);
      const added = all.splice(0, all.length - given.length);
      expect(all).toEqual(given);
      const names = given.filter((word) => word.startsWith("-")).map((word) => word.split("=")[0]);
      expect(added.filter((word) => names.includes(word.split("=")[0]))).toEqual([]);
    }),
  );
});

test.each([
  ["-N -L 80:h:80", "-N -L 80:h:80", ""],
  ["-tL80:h:80 ls -l", "-tL80:h:80", "ls -l"],
  ["-vo A=b -- -x", "-vo A=b", "-x"],
])("ssh's words %s are the options %s and the command %s", (words, options, command) => {
  const split = splitSshWords(words.split(" "));
  expect([split.options.join(" "), split.command.join(" ")]).toEqual([options, command]);
});
