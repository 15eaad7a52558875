import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { commandOf } from "../packages/cli/src/command.ts";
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

  /** The command itself, and each subcommand that has a table of its own. */
  async function tables() {
    const { command } = await import(`../packages/${name}/src/command.ts`);
    const parts = Object.entries(command.parts ?? {}).map(([word, part]) => commandOf(command, word, part));
    return [command, ...parts].map((table) => ({
      words: table.name.split(" "),
      page: table.page ?? name,
      options: Object.keys(table.options),
      inherited: table === command ? [] : Object.keys(command.options),
    }));
  }

  test("has every option in its help and its man page", async ({ world }) => {
    for (const { words, page, options, inherited } of await tables()) {
      const text = fs.readFileSync(join(checkout, "man", `${page}.1`), "utf8");
      const documented = text.match(/^\.It Fl .*/gm).flatMap((line) => line.split(" "));
      const { stdout } = await world.run(...words, "--help");
      for (const option of options) {
        expect(stdout).toContain(`--${option}`);
        if (!inherited.includes(option)) expect(documented, page).toContain(`-${option}`);
      }
      if (words[1]) expect(text, page).toMatch(new RegExp(`(Nm|Cm) (.* )?${words[1]}\\b`));
      expect(text.match(/(?<=^\.Sh ).*/gm), page).toEqual(expect.arrayContaining(SECTIONS));
    }
  });

  test("completes its options in bash", async ({ world }) => {
    for (const { words, options } of await tables()) {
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

test.skipIf(lacks("mandoc"))("the man pages are well formed", async ({ world }) => {
  const pages = fs.readdirSync(join(checkout, "man")).map((page) => join(checkout, "man", page));
  expect((await world.run("mandoc", "-Tlint", "-Wwarning", ...pages, { reject: false })).stdout).toBe("");
});
