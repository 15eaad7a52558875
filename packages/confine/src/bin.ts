#!/usr/bin/env node
// Compiling confine takes longer than all that it then does. Node 20 has no compile cache, so this keeps one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { cachePathFor, readStartCache, writeStartCache } from "./start-cache.ts";

const filename = join(__dirname, "confine-main.cjs");
const cachePath = cachePathFor(filename);
const source = `(function (module, require, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
const script = new Script(source, { filename, cachedData: readStartCache(cachePath) });
const loaded = { exports: {} as typeof import("./start.ts") };
script.runInThisContext()(loaded, require, __filename, __dirname);

// By the end of a run, V8 has compiled the functions that a run needs.
loaded.exports.start(() => {
  if (script.cachedDataRejected !== false) writeStartCache(cachePath, script.createCachedData());
});
