// Packs a command's chunks as packages/cli/src/launcher.ts reads them.
import { basename } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { type OutputFile, transformSync } from "esbuild";
import type { ChunkIndex } from "../packages/cli/src/launcher.ts";

/** esbuild splits only ES modules, and a script, which V8 can cache, cannot be one. */
function asFunction(module: string): string {
  const { code } = transformSync(module, { format: "cjs", supported: { "dynamic-import": false } });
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
