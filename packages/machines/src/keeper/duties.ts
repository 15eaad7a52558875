import { t } from "@paddock/cli";
import type { Share, Spec } from "../driver.ts";
import { isShare, machinePath } from "../records.ts";
import { areTexts, readStored, writeStored } from "../stored.ts";

/** What a machine's keeper does. */
export interface Duties {
  /** It serves a proxy with this reach at the machine's `proxy` socket. */
  net?: Spec["net"];
  /** It keeps the guest's clock right, and exactly these folders mounted. */
  shares?: Share[] | undefined;
}

/** One line of JSON to the keeper's socket. The duties themselves are read from their file. */
export interface Order {
  /** The caller's proxy settings, which may hold a login and so are never stored. */
  upstream?: Record<string, string | undefined> | undefined;
  /** The guest's ssh sessions are from before a restore. They would hold on to the ports that they forwarded. */
  hangUp?: boolean;
  /** Is answered at once, whatever state the guest is in. */
  isRollCall?: boolean;
  /** With a roll call: patterns for `Driver.peek`, whose answer is waited for. */
  peek?: readonly string[];
  shouldEnd?: boolean;
}

/** A share that the guest could not mount, or not with all its guest-local folders. */
export interface Unmounted {
  target: string;
  problem: string;
}

/** The line that comes back, once the duties are in force. */
export interface Answer {
  subject?: string;
  problem?: string;
  unmounted?: Unmounted[];
  files?: Record<string, string> | undefined;
}

export const isNet = (net: Spec["net"]): boolean => net === "open" || areTexts(net);

export const readDuties = (name: string): Duties | undefined =>
  readStored<{ duties: Duties }>(
    machinePath(name, "keeper.json"),
    ({ duties }) =>
      duties.constructor === Object && isNet(duties.net ?? "open") && (duties.shares ?? []).every(isShare),
    t`run \`vmctl stop ${name}\``,
  )?.duties;

export const writeDuties = (name: string, duties: Duties): void =>
  writeStored(machinePath(name, "keeper.json"), { duties });

/** The variables that name the user's own proxy. */
export const upstreamSettings = (): Record<string, string | undefined> =>
  Object.fromEntries(
    Object.entries(process.env)
      .filter(([name]) => /^(https?|all|no)_proxy$/i.test(name))
      .sort(),
  );
