// Bundles the named commands, or all of them, into packages/NAME/dist, with their completion scripts.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { buildSync, type Metafile } from "esbuild";
import { bashCompletion, zshCompletion } from "../packages/cli/src/completion.ts";
import { commands, packageJson, root } from "./commands.ts";

// A running command keeps a whole file while it is being rebuilt.
function put(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}

/** The licences of the libraries whose code is in a bundle, which ask to be passed on with it. */
function licences(folder: string, { outputs }: Metafile): string {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  return Array.from(packages, (path) => {
    const file = readdirSync(join(folder, path)).find((name) => /^licen[cs]e/i.test(name)) as string;
    return `${basename(path)}\n\n${readFileSync(join(folder, path, file), "utf8")}`;
  }).join("\n");
}

function build(name: string): void {
  const folder = join(root, "packages", name);
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: folder,
    // `bundles` names the scripts that a command starts beside itself: workers and inner stages.
    entryPoints: { [name]: "src/bin.ts", ...packageJson(`packages/${name}`).bundles },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    alias: { koffi: join(root, "packages/sys/src/koffi-addon.cts") },
    minifySyntax: true,
    write: false,
    metafile: true,
  });
  for (const file of outputFiles) put(file.path, file.text);
  put(join(folder, "dist/LICENSES.txt"), licences(folder, metafile));
  const { command } = require(join(folder, "src/command.ts"));
  put(join(folder, "dist/completion/bash", name), bashCompletion(command));
  put(join(folder, "dist/completion/zsh", `_${name}`), zshCompletion(command));
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : commands) build(name);
