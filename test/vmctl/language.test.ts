import { basename } from "node:path";
import { describe, expect } from "vitest";
import { catalogueFiles, markedPhrases, readCatalogue } from "../../scripts/phrases.ts";
import { test } from "../fixtures/world.ts";

/** What a translation has to repeat, in any order: the places for values, and the commands in backquotes. */
const fixedParts = (text: string) => [/\{\d+\}/g, /`[^`]+`/g].flatMap((part) => text.match(part) ?? []).sort();

describe.each(catalogueFiles.map((file) => [basename(file), readCatalogue(file)]))("%s", (_, catalogue) => {
  test("has every marked phrase, and no other", async () => {
    const phrases = new Set(await markedPhrases());
    const missing = [...phrases].filter((phrase) => !catalogue[phrase]);
    const stale = Object.keys(catalogue).filter((phrase) => !phrases.has(phrase));
    expect({ missing, stale }, "run `make phrases`, and translate what it prints").toEqual({ missing: [], stale: [] });
  });

  test("keeps the values and the commands of each phrase", () => {
    const changed = Object.entries(catalogue).filter(
      ([english, foreign]) => `${fixedParts(english)}` !== `${fixedParts(foreign)}`,
    );
    expect(changed, "correct these translations, then run `make phrases`").toEqual([]);
  });
});

test("every line of help but the usage is in Russian", async ({ world }) => {
  const help = async (...words) =>
    (await world.run("vmctl", ...words, "--help", { env: { LANG: "ru_RU.UTF-8" } })).stdout;
  for (const page of [await help(), await help("run")]) {
    const lines = page.split("\n").filter((line) => line && !/^ +vmctl /.test(line));
    expect(lines.length).toBeGreaterThan(10);
    expect(lines.filter((line) => !/\p{Script=Cyrillic}/u.test(line))).toEqual([]);
  }
});

test("the parser's, the config's and the system's errors are in Russian", async ({ world }) => {
  const said = async (...args) =>
    (await world.run("vmctl", ...args, { env: { VMCTL_LANG: "ru" }, reject: false })).stderr;
  world.write({ "bad.yaml": "vms:\n  dev:\n    ram: lots\n", file: "" });
  expect(await said("stop", "--nope")).toBe("vmctl: --nope: неизвестный параметр\n  см. `vmctl stop --help`");
  expect(await said("--config", "bad.yaml", "status")).toContain("vms.dev.ram: ожидается размер от 64M до 64T");
  expect(await said("--config", "file/config.yaml", "init", "-y")).toMatch(/: (не каталог|файл уже существует)$/);
});

test("the other commands stay in English", async ({ world }) => {
  const env = { LANG: "ru_RU.UTF-8", VMCTL_LANG: "ru" };
  expect((await world.run("snapshot", "--nope", { env, reject: false })).stderr).toContain("unknown option");
});
