import { agentNamed } from "@paddock/agents";
import { expect, test } from "vitest";
import { passOnTrust } from "./trust.ts";

const isTrusted = (agent: string, file: string) =>
  passOnTrust(agentNamed(agent).trust, { source: "/code/p", folder: "/code/p.2" }, [Buffer.from(file)]).length > 0;

test.for([
  ["pi", '{"/code": true}', true],
  ["pi", '{"/code/p.1": true}', true],
  ["pi", '{"/code": true, "/code/p": false}', false],
  ["pi", '{"/code/p.js": true, "/cod": true}', false],
  ["codex", '[projects."/code/p"]\ntrust_level = "trusted"', true],
  ["codex", '[projects."/code"]\ntrust_level = "trusted"', false],
])("for %s with %j, that a new fork is trusted is %s", ([agent, file, expected]) => {
  expect(isTrusted(agent, file)).toBe(expected);
});
