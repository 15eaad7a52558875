// The projects that are measured. Each is a packed repository with nothing to commit, unless it says otherwise.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { linuxSource } from "./downloads.ts";
import { env, sh } from "./shell.ts";

const COMMIT = "git init -q; git -c core.compression=1 add -Af; git commit -qm Start; git repack -adq --window=0";

const WEB_TOOLS = "@mui/material@5 date-fns@3 eslint@8 jest@29 next@14 react@18 react-dom@18 typescript@5 webpack@5";

function fromLinux(folder: string, parts: string): void {
  sh(linuxSource("6.1"), `cp -a ${parts} "$1"`, folder);
  sh(folder, COMMIT);
}

const small = (folder: string): void => fromLinux(folder, ".gitignore init ipc mm");

/** Runs `git fast-import`, which makes one pack. */
const importPack = (cwd: string, commands: string[]) =>
  execFileSync("git", ["fast-import", "--quiet"], { cwd, env, input: commands.join("") });

const data = (text: string): string => `data ${text.length}\n${text}\n`;
const commit = (number: number): string =>
  `commit refs/heads/main\ncommitter Bench <bench@example.invalid> ${1.5e9 + number * 600} +0000\n${data(`Step ${number}`)}`;
const source = (number: number): string => `int value_${number} = ${number};\n`.repeat(1 + (number % 40));
const adding = (path: string, number: number): string => `M 644 inline ${path}\n${data(source(number))}`;

function generated(folder: string, count: number, pathOf: (number: number) => string): void {
  const paths = Array.from({ length: count }, (_, number) => pathOf(number));
  for (const parent of new Set(paths.map(dirname))) mkdirSync(join(folder, parent), { recursive: true });
  for (const [number, path] of paths.entries()) writeFileSync(join(folder, path), source(number));
  sh(folder, "git init -q");
  importPack(folder, [commit(0), ...paths.map(adding)]);
  sh(folder, "git reset -q");
}

const nested = (number: number): string =>
  `p${Math.floor(number / 2000)}/d${Math.floor(number / 20) % 100}/f${number}.c`;

/** 50,000 commits in 20 packs, 2,500 packed refs, and 3,000 loose objects, as between two runs of `git gc`. */
function history(folder: string): void {
  small(folder);
  for (let pack = 0; pack < 20; pack++) {
    const commits = Array.from({ length: 2500 }, (_, index) => {
      const number = pack * 2500 + index;
      const parent = index === 0 ? "from refs/heads/main^0\n" : "";
      const tag = number % 20 === 0 ? `reset refs/tags/v${number}\nfrom refs/heads/main\n` : "";
      return commit(number) + parent + adding(`work/d${number % 20}/f${number % 400}.c`, number) + tag;
    });
    importPack(folder, commits);
  }
  sh(folder, "git reset -q --hard; git pack-refs --all; mkdir loose; cd loose; seq 3000 | split -l 1 -a 4");
  sh(folder, "git add loose; git commit -qm Add; git rm -rq loose; git commit -qm Remove");
}

const MAKE = {
  tiny(folder: string) {
    sh(folder, `for name in a b c; do echo "int $name;" > $name.c; done; ${COMMIT}`);
  },
  small,
  mid: (folder: string) => fromLinux(folder, ".gitignore fs include kernel net"),
  large: (folder: string) => fromLinux(folder, "."),
  /** The node_modules of a web application. It is committed, so that git and rsync have the same job as we do. */
  modules(folder: string) {
    execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", folder, ...WEB_TOOLS.split(" ")]);
    sh(folder, COMMIT);
  },
  history,
  /** The large files are untracked. */
  huge(folder: string) {
    small(folder);
    sh(folder, "for name in one two; do head -c 2G /dev/urandom > $name.dat; done");
  },
  flat: (folder: string) => generated(folder, 100_000, (number) => `files/f${number}.c`),
  many: (folder: string) => generated(folder, 80_000, nested),
  tenfold: (folder: string) => generated(folder, 800_000, nested),
};

export type Shape = keyof typeof MAKE;

export const makeShape = (shape: Shape, folder: string): void => MAKE[shape](folder);
