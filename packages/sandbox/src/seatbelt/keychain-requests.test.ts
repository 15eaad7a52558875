import { expect, test } from "vitest";
import { isPermitted, loginOf, wordsOf } from "./keychain-requests.ts";

const env = { CLAUDE_CONFIG_DIR: "/nowhere/claude" };
const loginWith = (path: string, access: string) => loginOf({ rules: [{ path, access }] }, env);
const login = { services: ["Claude Code-credentials"], isWritable: true };
const OWN = '-a "me" -s "Claude Code-credentials"';

test("the login is open as far as the agent's config folder is", () => {
  expect(loginWith("/nowhere/proj", "write")).toBeUndefined();
  expect(loginWith("/nowhere/claude/skills", "write")).toBeUndefined();
  expect(loginWith("/nowhere/claude", "hidden")).toBeUndefined();
  expect(loginWith("/nowhere/claude", "read").isWritable).toBe(false);
  expect(loginWith("/nowhere/claude", "write").isWritable).toBe(true);
});

test("a moved config folder opens its own items, not the usual ones", () => {
  for (const service of loginWith("/nowhere/claude", "write").services) expect(service).toMatch(/-[\da-f]{8}$/);
});

test.each([
  [`find-generic-password -w ${OWN}`, true],
  ["show-keychain-info", true],
  [`add-generic-password -U ${OWN} -X "7b7d"\n`, false],
  [`delete-generic-password ${OWN}`, false],
])("%s is passed on", (line, isReading) => {
  expect(isPermitted(wordsOf(line), login)).toBe(true);
  expect(isPermitted(wordsOf(line), { ...login, isWritable: false })).toBe(isReading);
});

test.each([
  "",
  "dump-keychain",
  "show-keychain-info other.keychain",
  "find-generic-password -a me -w",
  'find-generic-password -w -s "gh:github.com"',
  `find-generic-password ${OWN} -s other`,
  `find-generic-password ${OWN} other.keychain`,
  `find-internet-password ${OWN}`,
  `add-generic-password -A ${OWN} -X 00`,
  `add-generic-password ${OWN} -X 00\ndump-keychain`,
  'add-generic-password -a "me\ndump-keychain" -s "Claude Code-credentials" -X 00',
  'delete-generic-password -a -s "Claude Code-credentials"',
])("%j is refused", (line) => {
  expect(isPermitted(wordsOf(line), login)).toBe(false);
});
