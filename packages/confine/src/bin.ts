#!/usr/bin/env node
// Compiling confine takes longer than all that it then does. Node 20 has no compile cache, so this keeps one.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { userPath } from "@paddock/sys";

const filename = join(__dirname, "confine-main.cjs");
const { ino, ctimeMs } = fs.statSync(filename);
// V8 runs what it finds here, so it lies where no sandbox can write. It checks only the length of the source.
const cachePath = userPath("STATE", "confine", "compiled", `${process.version}-${process.arch}-${ino}-${ctimeMs}`);

function readCache(): Buffer | undefined {
  try {
    // Under sudo, the home may be that of a less trusted user.
    const fd = fs.openSync(cachePath, "r");
    const bytes = fs.fstatSync(fd).uid === process.geteuid?.() ? fs.readFileSync(fd) : undefined;
    fs.closeSync(fd);
    return bytes;
  } catch {
    return undefined;
  }
}

function writeCache(script: Script): void {
  const folder = dirname(cachePath);
  const temporary = `${cachePath}.${process.pid}`;
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Each version of Node that the user switches between has a file. Only those of this one are out of date.
    for (const name of fs.readdirSync(folder))
      if (name.startsWith(`${process.version}-`)) fs.rmSync(join(folder, name));
    fs.writeFileSync(temporary, script.createCachedData(), { mode: 0o600, flush: true });
    fs.renameSync(temporary, cachePath);
  } catch {
    // The next start is slower, and no worse.
  }
}

const cachedData = readCache();
const source = `(function (module, require, __filename, __dirname) {${fs.readFileSync(filename, "utf8")}\n})`;
const script = new Script(source, { filename, cachedData });
const loaded = { exports: {} as typeof import("./start.ts") };
script.runInThisContext()(loaded, require, __filename, __dirname);
// By the end of a run, V8 has compiled the functions that a run needs.
loaded.exports.start(() => script.cachedDataRejected !== false && writeCache(script));
