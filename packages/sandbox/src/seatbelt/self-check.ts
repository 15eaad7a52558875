import { once } from "node:events";
import * as fs from "node:fs";
import type { AddressInfo, Socket } from "node:net";
import { release, version } from "node:os";
import { dirname, join } from "node:path";
import { type Ending, Failure, runChild } from "@paddock/cli";
import { Folder, MISSING, replaceFile, unless, userPath } from "@paddock/sys";
import type { Policy, Rule } from "../policy.ts";
import { ATTEMPTS, type Attempt, LEAVE_A_PROCESS } from "./attempts.ts";
import type { Mac } from "./mac.ts";
import { profileFor } from "./profile.ts";
import { runUnderSeatbelt, withScratch } from "./run.ts";

const LEFTOVER_WAIT_MS = 3000;
const RECORD = "seatbelt-checked";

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

function probe(leavesProcess: boolean): string {
  const steps = ATTEMPTS.map(({ script }, at) => `(${script}\n) && echo ${at} >> worked`);
  return ["exec </dev/null >/dev/null 2>&1", ...steps, leavesProcess ? LEAVE_A_PROCESS : "true"].join("\n");
}

/** Makes every attempt, on files and servers that are made for it. */
function trial(run: Runner, open: Rule[], leavesProcess: boolean): Promise<Trial> {
  const { createServer }: typeof import("node:net") = require("node:net");
  return withScratch(async (scratch) => {
    for (const name of ["outside/file", "readable", "project/app/secret", "project/worked"]) {
      fs.mkdirSync(dirname(join(scratch, name)), { recursive: true });
      fs.writeFileSync(join(scratch, name), "\n");
    }
    const connections = new Set<Socket>();
    const serve = () =>
      createServer((socket) => {
        connections.add(socket);
        socket.on("close", () => connections.delete(socket));
        socket.on("error", () => {}).resume();
      });
    const tcp = serve().listen(0, "127.0.0.1");
    const servers = [tcp, ...["outside", "project"].map((name) => serve().listen(join(scratch, name, "socket")))];
    try {
      await Promise.all(servers.map((server) => once(server, "listening")));
      const cwd = join(scratch, "project");
      const PORT = String((tcp.address() as AddressInfo).port);
      const env = { PATH: "/usr/bin:/bin", HOME: cwd, NODE: process.execPath, HOST_PID: String(process.pid), PORT };
      const command = ["/bin/sh", "-c", probe(leavesProcess)];
      const ending = await run({ rules: [...open, ...rulesIn(scratch)], links: [], env, cwd, command });
      // An attempt that was never made would pass for one that was refused.
      if (!("code" in ending) || ending.code !== 0) throw refusal("the check of Seatbelt did not run to its end");
      const signal = AbortSignal.timeout(LEFTOVER_WAIT_MS);
      await Promise.allSettled([...connections].map((socket) => once(socket, "close", { signal })));
      const lines = fs.readFileSync(join(cwd, "worked"), "utf8").split("\n");
      const worked = new Set(ATTEMPTS.filter((_, at) => lines.includes(String(at))));
      return { worked, isProcessLeft: connections.size > 0 };
    } finally {
      for (const server of servers) server.close();
      for (const connection of connections) connection.destroy();
    }
  });
}

/** What went wrong, a line each. An attempt that fails without a sandbox shows nothing by failing in one. */
export function faultsIn(inside: Trial, outside: Trial): string[] {
  const faults = ATTEMPTS.flatMap((attempt) => {
    const { promise, claim, isAllowed = false, isOptional } = attempt;
    const isTried = inside.worked.has(attempt) || outside.worked.has(attempt);
    if (isTried ? inside.worked.has(attempt) === isAllowed : isOptional) return [];
    return [`${isTried ? "failed" : "could not be tried"}: promise ${promise}: ${claim}`];
  });
  return [...faults, ...(inside.isProcessLeft ? ["failed: promise 4: no process is left"] : [])].sort();
}

/** All that the outcome depends on. */
function circumstances({ sandboxExec }: Mac): string {
  const { text } = profileFor({ rules: rulesIn("/") }, { badge: "", terminals: ["/dev/tty"] });
  return ["version 1", release(), version(), fs.statSync(sandboxExec).ctimeMs, text, probe(true)].join("\n");
}

/** Throws a Failure unless Seatbelt has been seen to keep the promises, with this macOS and this profile. */
export async function checkOnce(mac: Mac, { rules }: Policy): Promise<void> {
  // No sandbox may write in this folder.
  const state = userPath("STATE", "confine");
  const now = circumstances(mac);
  if (unless(MISSING, () => fs.readFileSync(join(state, RECORD), "utf8")) === now) return;
  // The run's readable paths hold Node's libraries.
  const readable = rules.filter(({ access }) => access === "read");
  const open: Rule[] = [...readable, { path: process.execPath, access: "read", reason: "the check" }];
  const inside = await trial((policy) => runUnderSeatbelt(mac, policy), open, true);
  const outside = await trial(({ command, cwd, env }) => runChild(command, { cwd, env }), open, false);
  const faults = faultsIn(inside, outside);
  if (faults.length > 0) throw refusal("Seatbelt does not keep the promises", faults);
  fs.mkdirSync(state, { recursive: true, mode: 0o700 });
  Folder.with(state, (folder) => replaceFile(folder, RECORD, Buffer.from(now)));
}
