import { join } from "node:path";
import { Failure, t, toFailure } from "@paddock/cli";
import type { Settings } from "./settings.ts";
import type { Place } from "./store.ts";
import type { Taken, Watchers } from "./take.ts";

export interface RoundMessage {
  progress?: [number, number];
  waiting?: true;
  taken?: Taken;
  failure?: [string, string, string | undefined];
}

export interface RoundOptions extends Watchers {
  /** Ends the round at once. A snapshot can be cut off at any moment. */
  signal?: AbortSignal;
}

function parse(line: string): RoundMessage {
  try {
    return JSON.parse(line);
  } catch {
    return {}; // The round was killed in the middle of a line.
  }
}

/**
 * Does what `takeSnapshot` does, in a process of its own, and returns a failure rather than throw it.
 * So the caller's event loop stays free, and whatever memory a round takes is given back when it ends.
 * The command must bundle round-process.ts as `snapshot-round`.
 */
export const takeApart = (
  place: Place,
  settings: Partial<Settings>,
  how: RoundOptions = {},
): Promise<Taken | Failure> => runRound(place, settings, how).catch(toFailure);

async function runRound(
  place: Place,
  settings: Partial<Settings>,
  { progress, onWait, signal }: RoundOptions,
): Promise<Taken | Failure> {
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  const { createInterface }: typeof import("node:readline") = require("node:readline");
  // A session of its own keeps it from the Ctrl-C and Ctrl-Z that are meant for a wrapped command.
  const child = spawn(process.execPath, [join(__dirname, "snapshot-round.cjs"), JSON.stringify({ place, settings })], {
    cwd: "/",
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
    killSignal: "SIGKILL",
    ...(signal && { signal }),
  });
  let outcome: Taken | Failure | undefined;
  child.on("error", (error) => {
    outcome ??= toFailure(error);
  });
  // With no descriptor to spare, there is no pipe either.
  if (child.stdout) {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const message = parse(line);
      if (message.progress) progress?.(...message.progress);
      if (message.waiting) onWait?.();
      outcome ??= message.taken ?? (message.failure && new Failure(...message.failure));
    });
  }
  return new Promise((resolve) =>
    child.on("close", (code, killer) =>
      resolve(
        outcome ?? new Failure(place.source, t`taking a snapshot ended with ${killer ?? t`status ${String(code)}`}`),
      ),
    ),
  );
}
