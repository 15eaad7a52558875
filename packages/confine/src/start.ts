import { run } from "@paddock/cli";
import { command, OWN_FAILURE } from "./command.ts";
import { main } from "./main.ts";

/** Runs confine as this process. `afterRun` is called once a command has run in a sandbox. */
export const start = (afterRun: () => void): Promise<void> =>
  run(
    command,
    (call) => main(call, afterRun),
    () => OWN_FAILURE,
  );
