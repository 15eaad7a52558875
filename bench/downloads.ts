import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, renameSync } from "node:fs";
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
