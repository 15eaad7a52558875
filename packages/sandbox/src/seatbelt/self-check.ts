import * as fs from "node:fs";
import { release, version } from "node:os";
import { join } from "node:path";
import { Failure } from "@paddock/cli";
import { Folder, MISSING, replaceFile, unless, userPath } from "@paddock/sys";
import type { Policy, Rule } from "../policy.ts";
import type { Attempt } from "../trial/attempts.ts";
import { outcomesOf, scriptFor, type Trial, trial } from "../trial/trial.ts";
import { ATTEMPTS, NARROWED_ATTEMPTS } from "./attempts.ts";
import type { Mac } from "./mac.ts";
import { profileFor } from "./profile.ts";
import { runUnderSeatbelt } from "./run.ts";

interface Check {
  /** The file that records a pass. */
  record: string;
  attempts: readonly Attempt[];
  narrows: boolean;
}

const CHECKS: Check[] = [
  { record: "seatbelt-checked", attempts: ATTEMPTS, narrows: false },
  { record: "seatbelt-checked-net", attempts: NARROWED_ATTEMPTS, narrows: true },
];

const rulesIn = (scratch: string): Rule[] =>
  (
    [
      [".", "hidden"],
      ["project", "write"],
      ["project/app/secret", "hidden"],
      ["readable", "read"],
    ] as const
  ).map(([name, access]) => ({ path: join(scratch, name), access, reason: "the check" }));

/** What went wrong, a line each. */
export const faultsIn = (inside: Trial, outside: Trial, attempts = ATTEMPTS): string[] =>
  outcomesOf(inside, outside, attempts)
    .filter(({ verdict }) => verdict !== "ok")
    .map(
      ({ verdict, promise, claim }) =>
        `${verdict === "FAILED" ? "failed" : "could not be tried"}: promise ${promise}: ${claim}`,
    );

/** All that the outcome depends on. */
function circumstances({ sandboxExec }: Mac, check: Check): string {
  const hostPorts = check.narrows ? [1] : undefined;
  const { text } = profileFor({ rules: rulesIn("/"), hostPorts }, { badge: "", terminals: ["/dev/tty"] });
  return [
    "version 1",
    release(),
    version(),
    fs.statSync(sandboxExec).ctimeMs,
    text,
    scriptFor(check.attempts, true),
  ].join("\n");
}

async function pass(check: Check, mac: Mac, rules: Rule[]): Promise<void> {
  // No sandbox may write in this folder.
  const state = userPath("STATE", "confine");
  const now = circumstances(mac, check);
  if (unless(MISSING, () => fs.readFileSync(join(state, check.record), "utf8")) === now) return;
  // The run's readable paths hold Node's libraries.
  const readable = rules.filter(({ access }) => access === "read");
  const open: Rule[] = [...readable, { path: process.execPath, access: "read", reason: "the check" }];
  const inside = await trial(check.attempts, ({ scratch, port, ...start }) => {
    const hostPorts = check.narrows ? [port] : undefined;
    return runUnderSeatbelt(mac, { ...start, rules: [...open, ...rulesIn(scratch)], links: [], hostPorts });
  });
  const faults = faultsIn(inside, await trial(check.attempts), check.attempts);
  if (faults.length > 0) {
    const steps = [...faults, "use a virtual machine, and please report this"].join("\n");
    throw new Failure("cannot confine on this host", "Seatbelt does not keep the promises", steps);
  }
  fs.mkdirSync(state, { recursive: true, mode: 0o700 });
  Folder.with(state, (folder) => replaceFile(folder, check.record, Buffer.from(now)));
}

/** Throws a Failure unless Seatbelt has been seen to keep the promises, with this macOS and this profile. */
export async function checkOnce(mac: Mac, { rules, hostPorts }: Policy): Promise<void> {
  for (const check of CHECKS) if (hostPorts || !check.narrows) await pass(check, mac, rules);
}
