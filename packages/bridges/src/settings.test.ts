import { parseYaml } from "@paddock/config";
import { expect, test } from "vitest";
import { readAllowed } from "./names.ts";
import { bridgeSettingsSchema } from "./settings.ts";

const read = (text) => parseYaml(text, "c.yaml", bridgeSettingsSchema).value;

test("settings are taken as people write them", () => {
  expect(
    read("\ufeffask: {dialog: Zenity, wait: 1M, hold: 0}\r\nopen:\r\n  program: firefox\r\nservices: {DB: '5432'}\r\n"),
  ).toEqual({
    ask: { dialog: "zenity", wait: 60_000, hold: 0 },
    open: { program: ["firefox"] },
    services: { db: 5432 },
  });
});

test.each([
  ["ask: {wait: 30}", "must be a length of time"],
  ["services: {ssh: 22}", "is the name of a bridge"],
  ["services: {db: 70000}", "from 1 to 65535"],
  ["gh: {host: 'https://git.test'}", "must be a host name"],
  ["open: {domain: a.test}", "is not a known key"],
])("%s is a mistake", (text, problem) => {
  expect(() => read(text)).toThrow(problem);
});

test("--allow turns on what it names, and open unless that is off", () => {
  const on = (names, settings?) =>
    Object.values(readAllowed(names, settings))
      .flatMap((each) => [...each.keys()])
      .join();
  expect(on([" Clipboard ,gh"])).toBe("open,clipboard-read,clipboard-write,gh");
  expect(on(["services"], { open: { enabled: false }, services: { a: 1, b: 2 } })).toBe("a,b");
  expect(on(["open"], { open: { enabled: false } })).toBe("open");
});
