import { closeSync, fstatSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { type Ending, Failure, nearPath, notice } from "@paddock/cli";
import type { Fork } from "@paddock/forks";
import { waitForLock } from "@paddock/sys";
import type { Request } from "./request.ts";

const SIGINT = 2;

/** Runs `script` until it has once succeeded in the fork. A second run in that fork waits for the first. */
export async function setUp(fork: Fork, script: string, request: Request, run: (inner: Request) => Promise<Ending>) {
  const mark = openSync(join(fork.base, "set-up"), "a", 0o600);
  try {
    waitForLock(mark, "exclusive");
    if (fstatSync(mark).size > 0) return;
    notice(`setting up: ${script}`);
    const ending = await run({
      ...request,
      // The standard streams are the command's.
      command: ["/bin/sh", "-ec", `exec </dev/null >&2\n${script}`],
      ports: [],
      profile: undefined,
      isYolo: false,
      guard: undefined,
    });
    if ("signal" in ending && ending.signal === SIGINT) {
      throw new Failure("setup", "was interrupted", undefined, 128 + SIGINT);
    }
    if (!("code" in ending) || ending.code !== 0) {
      const how = "code" in ending ? `with status ${ending.code}` : `by signal ${ending.signal}`;
      throw new Failure("setup", `ended ${how} in ${nearPath(fork.path)}`, "mend it, or skip it with --no-setup");
    }
    writeSync(mark, "done\n");
  } finally {
    closeSync(mark);
  }
}
