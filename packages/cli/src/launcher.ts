#!/usr/bin/env node
// Every command's executable. Compiling a command takes longer than a small job, and Node 20 has no compile cache,
// so the build packs V8's compiled code beside each chunk of the command. Another version of Node ignores that code.
import { openSync, readSync } from "node:fs";
import { Script } from "node:vm";

/** By name: where a chunk starts after the index, and the lengths of its source and of its compiled code. */
export type ChunkIndex = Record<string, [start: number, source: number, compiled: number]>;

// It stays open, so a long run still finds its own chunks after an upgrade.
const pack = openSync(__filename.replace(/\.cjs$/, ".chunks"), "r");

function read(start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(length);
  readSync(pack, bytes, 0, length, start);
  return bytes;
}

const indexLength = Number(read(0, 8).toString());
const index: ChunkIndex = JSON.parse(read(8, indexLength).toString());
const loaded = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const place = index[name];
  // Each source file asks for Node's modules anew, and `require` is slow even for one that it has.
  const chunk = { exports: place ? {} : require(name) };
  loaded.set(name, chunk);
  if (place) {
    const [start, source, compiled] = place;
    const bytes = read(8 + indexLength + start, compiled + source);
    const options = { filename: name, cachedData: bytes.subarray(0, compiled) };
    new Script(bytes.toString("latin1", compiled), options).runInThisContext()(load, __dirname, chunk);
  }
  return chunk.exports;
}

load("./main.js");
