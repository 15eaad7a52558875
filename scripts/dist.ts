// Writes the commands as npm tarballs to dist/: one with all of them, and one for each.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { commands, manPagesOf, packageJson, root } from "./commands.ts";

const dist = join(root, "dist");
const { version, license, engines, dependencies, bin } = packageJson(".");

function pack(folder: string, names: string[]): void {
  const { name, description } = packageJson(folder);
  const man = [...new Set(names.flatMap(manPagesOf))].map((page) => `man/${page}`);
  const stage = mkdtempSync(join(tmpdir(), "paddock-dist-"));
  for (const path of ["README.md", "LICENSE", ...man, ...names.map((command) => `packages/${command}/dist`)]) {
    cpSync(join(root, path), join(stage, path), { recursive: true });
  }
  const own = Object.fromEntries(names.map((command) => [command, bin[command]]));
  const manifest = { name, version, description, license, engines, bin: own, man, dependencies };
  writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2));
  execFileSync("npm", ["pack", "--silent", "--pack-destination", dist], { cwd: stage, stdio: "inherit" });
  rmSync(stage, { recursive: true });
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
pack(".", commands);
for (const command of commands) pack(`packages/${command}`, [command]);
