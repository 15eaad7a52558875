import { readSync } from "node:fs";
import { isMac, native, sleep, unless } from "@paddock/sys";
import { t } from "./language.ts";
import { isTerminal, showStatus, writeTo } from "./output.ts";
import { printable } from "./wording.ts";

const tcflush = native("int tcflush(int, int)");
const TCIFLUSH = isMac ? 1 : 0;

export const canAsk = (): boolean => isTerminal(0) && isTerminal(2);

/** Asks on the terminal, which Node's streams would leave changed for the command that runs next. */
export async function agrees(question: string): Promise<boolean> {
  showStatus("");
  // What was typed ahead, or what a program made the terminal send, is no answer.
  tcflush(0, TCIFLUSH);
  writeTo(2, `${printable(question)} [y/N] `);
  const line = Buffer.alloc(1024);
  for (;;) {
    const length = unless(["EAGAIN"], () => readSync(0, line));
    if (length !== undefined)
      return ["y", "yes", t`yes`].includes(line.toString("utf8", 0, length).trim().toLowerCase());
    sleep(20);
  }
}
