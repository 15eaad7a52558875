import { run } from "@paddock/cli";
import { command, OWN_FAILURE } from "./command.ts";
import { main } from "./main.ts";

/** Runs confine as this process. `afterRun` is called once a command has run in a sandbox. */
export async function start(afterRun: () => void): Promise<void> {
  await run(
    command,
    (call) => main(call, afterRun),
    () => OWN_FAILURE,
  );
  // All output is written by now, and Node's orderly shutdown takes milliseconds.
  process.exit();
}
