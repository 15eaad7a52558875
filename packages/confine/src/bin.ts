#!/usr/bin/env node
// Compiling confine, and koffi's search for its native part, take longer than all that confine then does.
// Node 20 has no compile cache, so this keeps the results of both.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { cachePathFor, readStartCache, writeStartCache } from "./start-cache.ts";

const filename = join(__dirname, "confine-main.cjs");
const cachePath = cachePathFor(filename);
const cache = readStartCache(cachePath);
const source = `(function (module, require, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
const script = new Script(source, { filename, cachedData: cache?.code });
const load = Object.assign((name: string) => require(name === "koffi" && cache ? cache.addon : name), require);
const loaded = { exports: {} as typeof import("./start.ts") };
script.runInThisContext()(loaded, load, __filename, __dirname);

// By the end of a run, V8 has compiled the functions that a run needs.
loaded.exports.start(() => {
  if (script.cachedDataRejected === false) return;
  const addon = Object.keys(require.cache).find((path) => path.endsWith(".node"));
  if (addon) writeStartCache(cachePath, { addon, code: script.createCachedData() });
});
