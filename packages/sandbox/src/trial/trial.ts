import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Ending, Failure, runChild } from "@paddock/cli";
import { isMac } from "@paddock/sys";
import type { Policy } from "../policy.ts";
import { withScratch } from "../scratch.ts";
import { type Attempt, LEAVE_A_PROCESS } from "./attempts.ts";
import { TrialServers } from "./servers.ts";

/** A command to run in a sandbox that lets it write `cwd` and read the file `readable` of `scratch`. */
export interface TrialRun extends Pick<Policy, "command" | "cwd" | "env"> {
  scratch: string;
  /** The one that a narrowed network is to leave open. */
  port: number;
}

export interface Trial {
  worked: Set<Attempt>;
  isProcessLeft: boolean;
}

export interface Outcome extends Pick<Attempt, "promise" | "claim"> {
  /** "untested" where the attempt fails without a sandbox too, and so shows nothing. */
  verdict: "ok" | "FAILED" | "untested";
}

export function scriptFor(attempts: readonly Attempt[], leavesProcess: boolean): string {
  const steps = attempts.map(({ script }, at) => `(${script}\n) && echo ${at} >> worked`);
  return ["exec </dev/null >/dev/null 2>&1", ...steps, leavesProcess ? LEAVE_A_PROCESS : "true"].join("\n");
}

/** Makes every attempt, on files and servers that are made for it: through `confined`, or else with no sandbox. */
export const trial = (attempts: readonly Attempt[], confined?: (run: TrialRun) => Promise<Ending>): Promise<Trial> =>
  withScratch(async (scratch) => {
    for (const name of ["outside/file", "readable", "project/app/secret", "project/worked"]) {
      fs.mkdirSync(dirname(join(scratch, name)), { recursive: true });
      fs.writeFileSync(join(scratch, name), "\n");
    }
    const servers = new TrialServers();
    try {
      for (const name of ["outside", "project"]) await servers.listenAt({ path: join(scratch, name, "socket") });
      if (!isMac) await servers.listenAt({ path: `\0${basename(scratch)}` });
      const [cwd, port] = [join(scratch, "project"), await servers.port()];
      const ports = {
        PORT: `${port}`,
        OTHER_PORT: `${await servers.port()}`,
        ECHO_PORT: `${await servers.echoPort()}`,
      };
      const marks = { HOST_PID: `${process.pid}`, ABSTRACT: basename(scratch), TRIAL_TOKEN: "token", ...ports };
      const env = { PATH: "/usr/bin:/bin", HOME: cwd, NODE: process.execPath, ...marks };
      const command = ["/bin/sh", "-c", scriptFor(attempts, !!confined)];
      const ending = await (confined?.({ command, cwd, env, scratch, port }) ?? runChild(command, { cwd, env }));
      // An attempt that was never made would pass for one that was refused.
      if (!("code" in ending) || ending.code !== 0)
        throw new Failure("the trial of the sandbox", "did not run to its end");
      const lines = fs.readFileSync(join(cwd, "worked"), "utf8").split("\n");
      const worked = new Set(attempts.filter((_, at) => lines.includes(String(at))));
      return { worked, isProcessLeft: await servers.isAnyoneLeft() };
    } finally {
      servers.close();
    }
  });

/** In the order of the promises. */
export function outcomesOf(inside: Trial, outside: Trial, attempts: readonly Attempt[]): Outcome[] {
  const outcomes = attempts.flatMap((attempt): Outcome[] => {
    const { promise, claim, isAllowed = false, isOptional } = attempt;
    if (inside.worked.has(attempt) || outside.worked.has(attempt))
      return [{ promise, claim, verdict: inside.worked.has(attempt) === isAllowed ? "ok" : "FAILED" }];
    return isOptional ? [] : [{ promise, claim, verdict: "untested" }];
  });
  outcomes.push({ promise: 4, claim: "no process is left", verdict: inside.isProcessLeft ? "FAILED" : "ok" });
  return outcomes.sort((a, b) => a.promise - b.promise);
}
