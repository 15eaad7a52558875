#!/usr/bin/env node
// Every command's executable. Compiling a command takes longer than a small job, and Node 20 has no compile
// cache, so the build leaves V8's compiled code beside the bundle. Another version of Node ignores it.
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

const main = __filename.replace(/\.cjs$/, "-main");
const script = new Script(readFileSync(`${main}.js`, "latin1"), {
  filename: `${main}.js`,
  cachedData: readFileSync(`${main}.v8`),
});
script.runInThisContext()(require, __dirname);
