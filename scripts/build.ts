// Bundles the named commands, or all of them, into packages/NAME/dist, with their completion scripts.
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { buildSync, type Metafile } from "esbuild";
import { bashCompletion, zshCompletion } from "../packages/cli/src/completion.ts";
import { commands, packageJson, root } from "./commands.ts";

// A running command keeps a whole file while it is being rebuilt.
function put(path: string, contents: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents, { mode: contents.indexOf("#!") === 0 ? 0o755 : 0o644 });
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

/** Writes what the launcher runs: a function of `require` and `__dirname`, and its compiled code. */
function putMain(stem: string, bundle: string): void {
  // The launcher reads it as Latin-1, which is quickest, so any other character is escaped.
  const ascii = bundle.replace(
    /[^\0-\x7f]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const source = `(function (require, __dirname) {${ascii}\n})`;
  // V8 would compile each function at its first call. The flag must be back as it was, or the cache is refused.
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  put(`${stem}.js`, source);
  put(`${stem}.v8`, script.createCachedData());
}

function build(name: string): void {
  const folder = join(root, "packages", name);
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: folder,
    // `bundles` names the scripts that a command starts beside itself: workers and inner stages.
    entryPoints: { [name]: "../cli/src/launcher.ts", main: "src/bin.ts", ...packageJson(`packages/${name}`).bundles },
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
  for (const { path, text } of outputFiles) {
    if (basename(path) === "main.cjs") putMain(join(folder, "dist", `${name}-main`), text);
    else put(path, text);
  }
  put(join(folder, "dist/LICENSES.txt"), licences(folder, metafile));
  const { command } = require(join(folder, "src/command.ts"));
  put(join(folder, "dist/completion/bash", name), bashCompletion(command));
  put(join(folder, "dist/completion/zsh", `_${name}`), zshCompletion(command));
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : commands) build(name);
