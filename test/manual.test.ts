import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { allOptions, commandOf } from "../packages/cli/src/command.ts";
import { lacks } from "./fixtures/needs.ts";
import { checkout, test } from "./fixtures/world.ts";

const commands = Object.keys(JSON.parse(fs.readFileSync(join(checkout, "package.json"), "utf8")).bin);
const SECTIONS = [
  "NAME",
  "SYNOPSIS",
  "DESCRIPTION",
  "OPTIONS",
  "EXIT STATUS",
  "ENVIRONMENT",
  "FILES",
  "EXAMPLES",
  "SEE ALSO",
];

const completionOf = (name: string): string => join(checkout, "packages", name, "dist/completion");

const pages = fs.readdirSync(join(checkout, "man"));
const sourceOf = (page: string): string => fs.readFileSync(join(checkout, "man", page), "utf8");

/** The options that mdoc names, less one dash: `w` and `-write`. */
const flagsIn = (text: string): string[] => text.match(/(?<=[. ]Fl )-?\w[\w-]*/g) ?? [];
const itemsOf = (page: string): string[] => flagsIn((sourceOf(page).match(/^\.It Fl .*/gm) ?? []).join("\n"));
const flagsOf = (table): string[] =>
  allOptions(table).flatMap(([long, { short }]) => (short ? [short, `-${long}`] : [`-${long}`]));

/** A command itself, and each subcommand that has a table of its own. */
async function tablesOf(name: string) {
  const { command } = await import(`../packages/${name}/src/command.ts`);
  const parts = Object.entries(command.parts ?? {}).map(([word, part]) => commandOf(command, word, part));
  return [command, ...parts].map((table) => ({
    words: table.name.split(" "),
    page: `${table.page ?? name}.1`,
    options: Object.keys(table.options),
    flags: flagsOf(table),
    inherited: table === command ? [] : flagsOf(command),
  }));
}

async function completedByZsh(world, name: string, typed: string, awaited: string): Promise<string> {
  const script = `zmodload zsh/zpty; zpty shell zsh -f
    zpty -w shell 'fpath=(${completionOf(name)}/zsh $fpath); autoload compinit; compinit -uD; echo rea""dy'; zpty -r shell out '*ready*'
    zpty -wn shell $'${name} ${typed}\\t'; zpty -r shell out '*${awaited}*'; print -r -- $out`;
  return (await world.run("zsh", "-fc", script, { timeout: 60_000 })).stdout;
}

test.skipIf(lacks("zsh"))("zsh completes a subcommand, and that one's options", async ({ world }) => {
  expect(await completedByZsh(world, "vmctl", "--config x addm", "ount")).toContain("addmount");
  expect(await completedByZsh(world, "vmctl", "-y addmount --read", "only")).toContain("--read-only");
});

describe.for(commands)("%s", (name) => {
  const completion = completionOf(name);

  test("has every option in its help and its man page", async ({ world }) => {
    for (const { words, page, options, flags, inherited } of await tablesOf(name)) {
      const text = sourceOf(page);
      const { stdout } = await world.run(...words, "--help");
      for (const option of options) expect(stdout).toContain(`--${option}`);
      const known = [...itemsOf(page), ...inherited, "h", "-help", "-version"];
      expect(
        flags.filter((flag) => !known.includes(flag)),
        page,
      ).toEqual([]);
      if (words[1]) expect(text, page).toMatch(new RegExp(`(Nm|Cm) (.* )?${words[1]}\\b`));
      expect(text.match(/(?<=^\.Sh ).*/gm), page).toEqual(expect.arrayContaining(SECTIONS));
    }
  });

  test("has every option that its man pages list", async () => {
    const tables = await tablesOf(name);
    for (const page of new Set(tables.map((table) => table.page))) {
      const known = tables.filter((table) => table.page === page).flatMap(({ flags }) => flags);
      expect(
        itemsOf(page).filter((flag) => !known.includes(flag)),
        page,
      ).toEqual([]);
    }
  });

  test("completes its options in bash", async ({ world }) => {
    for (const { words, options } of await tablesOf(name)) {
      const line = `COMP_WORDS=(${words.join(" ")} --); COMP_CWORD=${words.length}`;
      const script = `. ${completion}/bash/${name}; ${line}; _${name}; echo "\${COMPREPLY[@]}"`;
      const { stdout } = await world.run("bash", "-c", script);
      expect(stdout.split(" ")).toEqual([...options, "help", "version"].map((option) => `--${option}`));
    }
  });

  test.skipIf(lacks("zsh"))("completes its options in zsh", async ({ world }) => {
    expect(await completedByZsh(world, name, "--vers", "version")).toContain("--version");
  });
});

test("each option that any page mentions is a command's", async () => {
  const ofGitAndLess = ["-unidiff-zero", "FX", "R"];
  const known = (await Promise.all(commands.map(tablesOf)))
    .flat()
    .flatMap(({ flags }) => flags)
    .concat(ofGitAndLess);
  const unknown = pages.flatMap((page) =>
    flagsIn(sourceOf(page)).flatMap((flag) => (known.includes(flag) ? [] : [`${page}: -${flag}`])),
  );
  expect(unknown).toEqual([]);
});

test.skipIf(lacks("mandoc"))(
  "the man pages are well formed, and their references to each other hold",
  async ({ world }) => {
    const { stdout } = await world.at(join(checkout, "man")).run("mandoc", "-Tlint", ...pages, { reject: false });
    // Which pages a machine has installed is no fault of these.
    expect(stdout.split("\n").filter((line) => line && !line.includes("referenced manual not found"))).toEqual([]);
    const own = new RegExp(`\\bXr ((?:${commands.join("|")}|paddock|backupignore)\\S*) (\\d)`, "g");
    const references = pages.flatMap((page) =>
      [...sourceOf(page).matchAll(own)].map((match) => `${match[1]}.${match[2]}`),
    );
    expect(new Set(references)).toEqual(new Set(pages));
  },
);
