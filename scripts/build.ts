// Bundles the named commands, or all of them, into packages/NAME/dist, with their completion scripts.
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build as bundle, type Metafile } from "esbuild";
import { bashCompletion, zshCompletion } from "../packages/cli/src/completion.ts";
import { fewChunks, packChunks } from "./chunks.ts";
import { commands, packageJson, root } from "./commands.ts";

// A running command keeps a whole file while it is being rebuilt.
function put(path: string, contents: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents, { mode: contents.indexOf("#!") === 0 ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}

function copy(from: string, to: string): void {
  if (!statSync(from).isDirectory()) put(to, readFileSync(from));
  else for (const name of readdirSync(from)) copy(join(from, name), join(to, name));
}

/** The licences of the libraries whose code is in a bundle, which ask to be passed on with it. */
function licences(folder: string, builds: Metafile[]): string {
  const inputs = builds
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.keys(output.inputs));
  const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  return Array.from(packages, (path) => {
    const file = readdirSync(join(folder, path)).find((name) => /^licen[cs]e/i.test(name));
    const text = readFileSync(join(folder, path, file ?? "package.json"), "utf8");
    return `${basename(path)}\n\n${file ? text : `${JSON.parse(text).license}\n`}`;
  }).join("\n");
}

async function build(name: string): Promise<void> {
  const folder = join(root, "packages", name);
  // `bundles` are the scripts that a command starts beside itself, and `assets` the files that it reads.
  // `packed` scripts start sooner, as a command does, but take two files. `pages` are for a browser.
  const { bundles, packed, assets = {}, pages = {} } = packageJson(`packages/${name}`);
  const programs = Object.entries<string>({ [name]: "src/bin.ts", ...packed });
  const common = {
    absWorkingDir: folder,
    outdir: "dist",
    bundle: true,
    platform: "node",
    target: "node20",
    alias: { koffi: join(root, "packages/sys/src/koffi-addon.cts") },
    minifySyntax: true,
    write: false,
    metafile: true,
  } as const;
  const scripts = await bundle({
    ...common,
    entryPoints: { ...Object.fromEntries(programs.map(([each]) => [each, "../cli/src/launcher.ts"])), ...bundles },
    outExtension: { ".js": ".cjs" },
    format: "cjs",
  });
  // Each `await import()` starts a chunk, which costs nothing until it is used.
  const packs = programs.map(async ([program, main]) => {
    const { outputFiles, metafile } = await bundle({
      ...common,
      entryPoints: { main },
      format: "esm",
      splitting: true,
      plugins: [fewChunks(join(folder, main))],
    });
    put(join(folder, "dist", `${program}.chunks`), packChunks(outputFiles));
    return metafile;
  });
  const browser = await bundle({
    ...common,
    entryPoints: pages,
    platform: "browser",
    target: "es2023",
    // The diff viewer is written for React.
    alias: { react: "preact/compat" },
    nodePaths: [join(root, "packages/ui/node_modules")],
    minify: true,
  });
  for (const { path, text } of [...scripts.outputFiles, ...browser.outputFiles]) put(path, text);
  for (const [key, from] of Object.entries<string>(assets)) copy(join(folder, from), join(folder, "dist", key));
  put(
    join(folder, "dist/LICENSES.txt"),
    licences(folder, [scripts.metafile, ...(await Promise.all(packs)), browser.metafile]),
  );
  const { command } = require(join(folder, "src/command.ts"));
  put(join(folder, "dist/completion/bash", name), bashCompletion(command));
  put(join(folder, "dist/completion/zsh", `_${name}`), zshCompletion(command));
}

// esbuild has printed its own errors.
Promise.all((process.argv.length > 2 ? process.argv.slice(2) : commands).map(build)).catch((error) => {
  if (!error.errors) throw error;
  process.exitCode = 1;
});
