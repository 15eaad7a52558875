import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { join } from "node:path";
import { benchFolder, scratch, sh } from "./shell.ts";

/** A folder that `make` fills once, and later runs find. */
export function cached(name: string, make: (folder: string) => void): string {
  const folder = join(benchFolder, name);
  if (existsSync(folder)) return folder;
  console.error(`preparing ${name}`);
  const unfinished = mkdtempSync(join(scratch, "input-"));
  make(unfinished);
  renameSync(unfinished, folder);
  return folder;
}

/** Debian's kernel source, such as "6.1". Not to be changed. */
export const linuxSource = (version: string): string =>
  cached(`linux-source-${version}`, (folder) => {
    const name = `linux-source-${version}`;
    execFileSync("apt-get", ["download", name], { cwd: folder, stdio: "ignore" });
    sh(folder, 'dpkg-deb --fsys-tarfile *.deb | tar -xO "./usr/src/$1.tar.xz" | tar -xJ --strip-components=1', name);
    // Debian adds a rule that ignores everything.
    sh(folder, "rm *.deb; sed -i '/^\\/\\*$/d' .gitignore");
  });

/** The folder of the commands of an npm package. */
export const npmPeer = (name: string): string =>
  join(
    cached(name.replace(/\W/g, "-"), (folder) =>
      execFileSync("npm", ["install", "--silent", "--prefix", folder, name]),
    ),
    "node_modules/.bin",
  );

export type Size = "small" | "mid" | "large";

const PARTS: Record<Size, string> = {
  small: ".gitignore init ipc mm",
  mid: ".gitignore fs include kernel net",
  large: ".",
};

/** The sizes to run, which BENCH_TREES can narrow. */
export const sizes = (...wanted: Size[]): Size[] =>
  wanted.filter((size) => process.env.BENCH_TREES?.includes(size) ?? true);

/** Runs `use` on a copy of its own of a packed repository with one commit: about 200, 10,000 or 79,000 files. */
export function withProject(size: Size, use: (project: string) => void): void {
  const original = cached(`project-${size}`, (folder) => {
    sh(linuxSource("6.1"), `cp -a ${PARTS[size]} "$1"`, folder);
    sh(folder, "git init -q; git add -Af; git commit -qm Start; git repack -adq --window=0");
  });
  const parent = join(scratch, size);
  mkdirSync(parent);
  sh(parent, 'cp -a "$1" proj; sleep 1; git -C proj status -s; sync -f .', original);
  use(join(parent, "proj"));
  sh(scratch, 'rm -rf "$1"', parent);
}

/** Some machines drop idle pages from their cache, which would count against whoever reads the project next. */
export const WARM = "tar -c . | cat >/dev/null";

/** A script that appends a line to 20 files, spread over the project, in the folder where it runs. */
export function twentyEdits(project: string): string {
  const files = sh(project, "git ls-files '*.c'").split("\n");
  const chosen = Array.from({ length: 20 }, (_, index) => files[Math.floor((index * files.length) / 20)]);
  return `for file in ${chosen.join(" ")}; do echo "/* $$ */" >> $file; done`;
}
