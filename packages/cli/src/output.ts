import { writeSync } from "node:fs";
import { hasCode, native, sleep } from "@paddock/sys";
import { printable } from "./wording.ts";

// Node's own streams would set a shared pipe or terminal non-blocking, and cost time to load.
const isatty = native("int isatty(int)");
export const isTerminal = (fd: number): boolean => isatty(fd) === 1;

export const wantsColour = (fd: number): boolean =>
  isTerminal(fd) && !process.env.NO_COLOR && process.env.TERM !== "dumb";

/** Writes all of `data`, waiting where another program has left the descriptor non-blocking. */
export function writeTo(fd: number, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (!hasCode(error, "EAGAIN")) throw error;
      sleep(1);
    }
  }
}

/** The result, on standard output. */
export const print = (data: string | Uint8Array): void => writeTo(1, data);

let speaker = "";
let hasStatusLine = false;

export function speakAs(name: string): void {
  speaker = name;
}

function writeNotice(text: string): void {
  try {
    writeTo(2, hasStatusLine ? `\r\x1b[K${text}` : text);
  } catch {
    // A closed standard error is no reason to stop work, and there is nowhere left to say so.
  }
  hasStatusLine = false;
}

/** A line on standard error after the command's name, and more lines indented below it. All are made printable. */
export function notice(line: string, ...details: string[]): void {
  writeNotice(`${speaker}: ${[line, ...details].map(printable).join("\n  ")}\n`);
}

/** What a library has to say: a line, and the lines below it. */
export type Notice = [string, ...string[]];

export function tell(notices: Iterable<Notice>): void {
  for (const lines of notices) notice(...lines);
}

/** A line that the next notice or status replaces. The empty one clears it. For terminals only. */
export function showStatus(line: string): void {
  writeNotice(line && `${speaker}: ${printable(line)}`);
  hasStatusLine = line !== "";
}
