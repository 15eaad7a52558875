import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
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

describe.for(commands)("%s", (name) => {
  const completion = join(checkout, "packages", name, "dist/completion");
  const optionsOf = async () => Object.keys((await import(`../packages/${name}/src/command.ts`)).command.options);

  test("has every option in its help and its man page", async ({ world }) => {
    const page = fs.readFileSync(join(checkout, "man", `${name}.1`), "utf8");
    const { stdout } = await world.run(name, "--help");
    for (const option of await optionsOf()) {
      expect(stdout).toContain(`--${option}`);
      expect(
        page
          .match(/^\.It Fl .*/gm)
          .join(" ")
          .split(" "),
      ).toContain(`-${option}`);
    }
    expect(page.match(/(?<=^\.Sh ).*/gm)).toEqual(expect.arrayContaining(SECTIONS));
  });

  test("completes its options in bash", async ({ world }) => {
    const script = `. ${completion}/bash/${name}; COMP_WORDS=(${name} --); COMP_CWORD=1; _${name}; echo "\${COMPREPLY[@]}"`;
    const { stdout } = await world.run("bash", "-c", script);
    expect(stdout.split(" ")).toEqual([...(await optionsOf()), "help", "version"].map((option) => `--${option}`));
  });

  test.skipIf(lacks("zsh"))("completes its options in zsh", async ({ world }) => {
    const script = `zmodload zsh/zpty; zpty shell zsh -f
      zpty -w shell 'fpath=(${completion}/zsh $fpath); autoload compinit; compinit -uD; echo rea""dy'; zpty -r shell out '*ready*'
      zpty -wn shell $'${name} --vers\\t'; zpty -r shell out '*version*'; print -r -- $out`;
    expect((await world.run("zsh", "-fc", script, { timeout: 60_000 })).stdout).toContain("--version");
  });
});

test.skipIf(lacks("mandoc"))("the man pages are well formed", async ({ world }) => {
  const pages = fs.readdirSync(join(checkout, "man")).map((page) => join(checkout, "man", page));
  expect((await world.run("mandoc", "-Tlint", "-Wwarning", ...pages, { reject: false })).stdout).toBe("");
});
