// Bundles the named commands, or all of them, into packages/NAME/dist, with their completion scripts.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { bashCompletion, zshCompletion } from "../packages/cli/src/completion.ts";
import { commands, packageJson, root } from "./commands.ts";

// A running command keeps a whole file while it is being rebuilt.
function put(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}

function build(name: string): void {
  const folder = join(root, "packages", name);
  const { outputFiles } = buildSync({
    absWorkingDir: folder,
    // `bundles` names the scripts that a command starts beside itself: workers and inner stages.
    entryPoints: { [name]: "src/bin.ts", ...packageJson(`packages/${name}`).bundles },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    external: ["koffi"],
    minifySyntax: true,
    write: false,
  });
  for (const file of outputFiles) put(file.path, file.text);
  const { command } = require(join(folder, "src/command.ts"));
  put(join(folder, "dist/completion/bash", name), bashCompletion(command));
  put(join(folder, "dist/completion/zsh", `_${name}`), zshCompletion(command));
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : commands) build(name);
