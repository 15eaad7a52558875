import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { log, startProgram } from "../programs.ts";
import type { Session } from "../session.ts";
import { DevTools } from "./devtools.ts";
import { keepForRun } from "./lifetime.ts";

const MOST_NOISE = 64 * 1024;

/** Starts a confined Chromium with a new profile. Both go when it ends, or the run does. */
export function launch(session: Session, command: readonly string[], wayOut: string): DevTools {
  const home = mkdtempSync(join(session.folder, "browser-"));
  const argv = [process.execPath, join(__dirname, "browser-jail.cjs"), home, wayOut, ...command];
  // The log's own descriptor would let the browser change the log.
  const jail = startProgram({}, argv, { stdin: "pipe", stdout: "pipe", stderr: "pipe" });
  const { stdin, stdout, stderr } = jail as ChildProcessWithoutNullStreams;
  let noise = 0;
  stderr.on("data", (chunk: Buffer) => {
    noise += chunk.length;
    if (noise < MOST_NOISE) log(`browser: ${chunk.toString().trim()}`);
  });
  const devTools = new DevTools(stdout, stdin);
  void devTools.ended.then(keepForRun(session, jail, home));
  return devTools;
}
