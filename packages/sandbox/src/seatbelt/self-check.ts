import * as fs from "node:fs";
import { release, version } from "node:os";
import { dirname, join } from "node:path";
import { type Ending, Failure, runChild } from "@paddock/cli";
import { Folder, MISSING, replaceFile, unless, userPath } from "@paddock/sys";
import type { Policy, Rule } from "../policy.ts";
import { TrialServers } from "../trial-servers.ts";
import { ATTEMPTS, type Attempt, LEAVE_A_PROCESS, NARROWED_ATTEMPTS } from "./attempts.ts";
import type { Mac } from "./mac.ts";
import { profileFor } from "./profile.ts";
import { runUnderSeatbelt, withScratch } from "./run.ts";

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

type Runner = (policy: Policy) => Promise<Ending>;

export interface Trial {
  worked: Set<Attempt>;
  isProcessLeft: boolean;
}

const refusal = (problem: string, faults: string[] = []) =>
  new Failure(
    "cannot confine on this host",
    problem,
    [...faults, "use a virtual machine, and please report this"].join("\n"),
  );

const rulesIn = (scratch: string): Rule[] =>
  (
    [
      [".", "hidden"],
      ["project", "write"],
      ["project/app/secret", "hidden"],
      ["readable", "read"],
    ] as const
  ).map(([name, access]) => ({ path: join(scratch, name), access, reason: "the check" }));

function probe({ attempts }: Check, leavesProcess: boolean): string {
  const steps = attempts.map(({ script }, at) => `(${script}\n) && echo ${at} >> worked`);
  return ["exec </dev/null >/dev/null 2>&1", ...steps, leavesProcess ? LEAVE_A_PROCESS : "true"].join("\n");
}

/** Makes every attempt, on files and servers that are made for it. */
function trial(check: Check, run: Runner, open: Rule[], leavesProcess: boolean): Promise<Trial> {
  return withScratch(async (scratch) => {
    for (const name of ["outside/file", "readable", "project/app/secret", "project/worked"]) {
      fs.mkdirSync(dirname(join(scratch, name)), { recursive: true });
      fs.writeFileSync(join(scratch, name), "\n");
    }
    const servers = new TrialServers();
    try {
      for (const name of ["outside", "project"]) await servers.listenAt({ path: join(scratch, name, "socket") });
      const [cwd, port] = [join(scratch, "project"), await servers.port()];
      const marks = { HOST_PID: `${process.pid}`, PORT: `${port}`, OTHER_PORT: `${await servers.port()}` };
      const env = { PATH: "/usr/bin:/bin", HOME: cwd, NODE: process.execPath, ...marks };
      const command = ["/bin/sh", "-c", probe(check, leavesProcess)];
      const hostPorts = check.narrows ? [port] : undefined;
      const ending = await run({ rules: [...open, ...rulesIn(scratch)], links: [], env, cwd, command, hostPorts });
      // An attempt that was never made would pass for one that was refused.
      if (!("code" in ending) || ending.code !== 0) throw refusal("the check of Seatbelt did not run to its end");
      const lines = fs.readFileSync(join(cwd, "worked"), "utf8").split("\n");
      const worked = new Set(check.attempts.filter((_, at) => lines.includes(String(at))));
      return { worked, isProcessLeft: await servers.isAnyoneLeft() };
    } finally {
      servers.close();
    }
  });
}

/** What went wrong, a line each. An attempt that fails without a sandbox shows nothing by failing in one. */
export function faultsIn(inside: Trial, outside: Trial, attempts = ATTEMPTS): string[] {
  const faults = attempts.flatMap((attempt) => {
    const { promise, claim, isAllowed = false, isOptional } = attempt;
    const isTried = inside.worked.has(attempt) || outside.worked.has(attempt);
    if (isTried ? inside.worked.has(attempt) === isAllowed : isOptional) return [];
    return [`${isTried ? "failed" : "could not be tried"}: promise ${promise}: ${claim}`];
  });
  return [...faults, ...(inside.isProcessLeft ? ["failed: promise 4: no process is left"] : [])].sort();
}

/** All that the outcome depends on. */
function circumstances({ sandboxExec }: Mac, check: Check): string {
  const hostPorts = check.narrows ? [1] : undefined;
  const { text } = profileFor({ rules: rulesIn("/"), hostPorts }, { badge: "", terminals: ["/dev/tty"] });
  return ["version 1", release(), version(), fs.statSync(sandboxExec).ctimeMs, text, probe(check, true)].join("\n");
}

async function pass(check: Check, mac: Mac, rules: Rule[]): Promise<void> {
  // No sandbox may write in this folder.
  const state = userPath("STATE", "confine");
  const now = circumstances(mac, check);
  if (unless(MISSING, () => fs.readFileSync(join(state, check.record), "utf8")) === now) return;
  // The run's readable paths hold Node's libraries.
  const readable = rules.filter(({ access }) => access === "read");
  const open: Rule[] = [...readable, { path: process.execPath, access: "read", reason: "the check" }];
  const inside = await trial(check, (policy) => runUnderSeatbelt(mac, policy), open, true);
  const outside = await trial(check, ({ command, cwd, env }) => runChild(command, { cwd, env }), open, false);
  const faults = faultsIn(inside, outside, check.attempts);
  if (faults.length > 0) throw refusal("Seatbelt does not keep the promises", faults);
  fs.mkdirSync(state, { recursive: true, mode: 0o700 });
  Folder.with(state, (folder) => replaceFile(folder, check.record, Buffer.from(now)));
}

/** Throws a Failure unless Seatbelt has been seen to keep the promises, with this macOS and this profile. */
export async function checkOnce(mac: Mac, { rules, hostPorts }: Policy): Promise<void> {
  for (const check of CHECKS) if (hostPorts || !check.narrows) await pass(check, mac, rules);
}
