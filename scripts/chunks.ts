// Cuts a command into chunks, and packs them as packages/cli/src/launcher.ts reads them.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { type OutputFile, type Plugin, transformSync } from "esbuild";
import type { ChunkIndex } from "../packages/cli/src/launcher.ts";

/** esbuild makes a chunk of all files that the same entries can reach, whether or not they use them. */
export const fewChunks = (entry: string): Plugin => ({
  name: "few-chunks",
  setup(build) {
    // Through `export { a } from`, a package's index reaches all that it names. Through `export *` it does not.
    build.onLoad({ filter: /packages\/[\w-]+\/src\/index\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/^export \{[^}]*\} from/gm, "export * from"),
      loader: "ts",
    }));
    // With every late entry reaching the first, all that a start needs is one chunk instead of dozens.
    // Where the entry itself loads main.ts late, that is a second chunk.
    const firsts = [
      entry,
      ...(readFileSync(entry, "utf8").includes('import("./main.ts")') ? [join(entry, "../main.ts")] : []),
    ];
    const imports = firsts.map((path) => `import ${JSON.stringify(path)};`).join("");
    build.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" ? { path: join(resolveDir, path), namespace: "late" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "late" }, ({ path }) => ({
      contents: `${imports} export * from ${JSON.stringify(path)};`,
      resolveDir: "/",
    }));
  },
});

/** esbuild splits only ES modules, and a script, which V8 can cache, cannot be one. */
function asFunction(module: string): string {
  const { code } = transformSync(module, {
    format: "cjs",
    supported: { "dynamic-import": false },
    minifyWhitespace: true,
  });
  // The launcher reads it as Latin-1, which is quickest, so any other character is escaped.
  const ascii = code.replace(/[^\0-\x7f]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `(function (require, __dirname, module) {"use strict";${ascii}\n})`;
}

function compile(source: string): Buffer {
  // V8 would compile each function at its first call. The flag must be back as it was, or the cache is refused.
  setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

export function packChunks(chunks: readonly OutputFile[]): Buffer {
  const index: ChunkIndex = {};
  const parts: Buffer[] = [];
  let start = 0;
  for (const { path, text } of chunks) {
    const source = asFunction(text);
    const compiled = compile(source);
    index[`./${basename(path)}`] = [start, source.length, compiled.length];
    parts.push(compiled, Buffer.from(source));
    start += compiled.length + source.length;
  }
  const head = JSON.stringify(index);
  return Buffer.concat([Buffer.from(String(head.length).padEnd(8) + head), ...parts]);
}
