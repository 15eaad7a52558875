import { setTimeout as pause } from "node:timers/promises";
import { Failure, t } from "@paddock/cli";
import { isMac } from "@paddock/sys";
import { hasDesktop } from "../approval/dialog.ts";
import type { Desk } from "../options.ts";
import { exitOf, findTrustedProgram, logPath, startProgram } from "../programs.ts";

/** An opener that fails does so at once, and one that becomes the browser never ends. */
const SETTLE_MS = 1000;

/** The command that opens an address in the user's browser. */
export function openerOf(desk: Desk): string[] | undefined {
  const configured = desk.settings?.open?.program;
  const [first, ...args] = configured?.length ? configured : [];
  const usual = [
    ...(process.env.BROWSER?.split(":").filter(Boolean) ?? []),
    "wslview",
    // With no desktop, xdg-open fails, or starts a text browser that nobody sees.
    ...(hasDesktop() ? [isMac ? "open" : "xdg-open"] : []),
  ];
  const program = findTrustedProgram(desk, ...(first ? [first] : usual));
  return program ? [program, ...args] : undefined;
}

export async function openOnHost(desk: Desk, opener: readonly string[], address: string): Promise<void> {
  const child = startProgram(desk, [...opener, address]);
  child.unref();
  if (await Promise.race([exitOf(child), pause(SETTLE_MS, 0, { ref: false })])) {
    throw new Failure("", t`the host's browser did not start: ${logPath()} on the host may say why`);
  }
}
