import { basename } from "node:path";
import { shellLine } from "@paddock/cli";
import type { Invocation } from "./driver.ts";

const MASK = "***";
const MOST_LINES = 20;
/** Masking a value such as `1` would hide nothing and garble everything. */
const SHORTEST_SECRET = 6;

let listener: ((line: string) => void) | undefined;
const secrets = new Set<string>();
const shortNames = new Map<string, string>();

/** Has each program that is run, and its result, told to `listen` line by line. The lines may hold a guest's output. */
export function traceWith(listen: ((line: string) => void) | undefined): void {
  listener = listen;
}

/** Keeps values out of the trace. Those of a guest command's `env` are kept out without this call. */
export function maskInTrace(...values: string[]): void {
  for (const line of values.flatMap((value) => value.split("\n"))) {
    if (line.length >= SHORTEST_SECRET) secrets.add(line);
  }
}

/** Shows a script of vmctl's own, which is the same each time, by a short name. */
export function shortenInTrace(script: string, name: string): void {
  shortNames.set(script, name);
}

function masked(text: string): string {
  const shortened = [...shortNames].reduce((rest, [script, name]) => rest.replaceAll(script, name), text);
  return [...secrets]
    .sort((one, other) => other.length - one.length)
    .reduce((rest, secret) => rest.replaceAll(secret, MASK), shortened)
    .replace(/-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(-----END [A-Z ]*-----)?/g, MASK)
    .replace(/(:\/\/)[^/\s]+@/g, `$1${MASK}@`)
    .replace(/((?:key|token|secret|password|passwd)=)[^\s&]+/gi, `$1${MASK}`);
}

/** Tells of a program that is about to start. Returns the time, for `traceEnd`. */
export function traceStart({ argv, env = {} }: Invocation): number {
  listener?.(`$ ${[...Object.keys(env).map((name) => `${name}=${MASK}`), shellLine(argv.map(masked))].join(" ")}`);
  return Date.now();
}

export function traceEnd({ argv }: Invocation, started: number, status: number, outputs: string[]): void {
  if (!listener) return;
  listener(`${basename(argv[0] ?? "")}: status ${status}, ${Date.now() - started} ms`);
  for (const output of outputs.filter((text) => text.trim())) {
    for (const line of masked(output).trimEnd().split("\n").slice(-MOST_LINES)) listener(`  ${line.slice(0, 400)}`);
  }
}
