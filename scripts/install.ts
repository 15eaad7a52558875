// Installs the built commands below a prefix, with all that they need to run without this checkout.
import { cpSync, mkdirSync, realpathSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { commands, manPagesOf, root } from "./commands.ts";

const prefix = resolve(process.argv[2] as string);
const library = join(prefix, "lib/paddock");
const installed = new Set<string>();

function place(path: string, make: (target: string) => void): void {
  const target = join(prefix, path);
  mkdirSync(dirname(target), { recursive: true });
  rmSync(target, { force: true });
  make(target);
  installed.add(path);
}

const copy = (from: string, path: string) => place(path, (target) => cpSync(join(root, from), target));

const next = `${library}.new`;
rmSync(next, { recursive: true, force: true });
// pnpm keeps koffi beside the package that holds its binary for this platform.
const modules = dirname(realpathSync(join(root, "node_modules/koffi")));
const filter = (path: string) => !/^\/(\.bin|koffi\/(doc|lib|vendor))$/.test(path.slice(modules.length));
cpSync(modules, join(next, "node_modules"), { recursive: true, dereference: true, filter });
cpSync(join(root, "LICENSE"), join(next, "LICENSE"));
for (const name of commands) cpSync(join(root, "packages", name, "dist"), join(next, name), { recursive: true });
rmSync(library, { recursive: true, force: true });
renameSync(next, library);

for (const name of commands) {
  place(`bin/${name}`, (target) => symlinkSync(`../lib/paddock/${name}/${name}.cjs`, target));
  for (const page of manPagesOf(name)) copy(`man/${page}`, `share/man/man${page.at(-1)}/${page}`);
  copy(`packages/${name}/dist/completion/bash/${name}`, `share/bash-completion/completions/${name}`);
  copy(`packages/${name}/dist/completion/zsh/_${name}`, `share/zsh/site-functions/_${name}`);
}
writeFileSync(join(library, "installed"), `${[...installed].join("\n")}\n`);

const bin = join(prefix, "bin");
console.log(`installed ${commands.join(", ")} in ${bin}`);
const isOnPath = process.env.PATH?.split(":").some((folder) => resolve(folder) === bin);
// What is staged for a package does not run from there.
if (!isOnPath && !process.env.DESTDIR) console.log(`that is not on your PATH; add it with: export PATH="${bin}:$PATH"`);
