import { OWN_FAILURE, run } from "@paddock/cli";
import { command } from "./command.ts";
import { main } from "./main.ts";

// All output is written by then, and Node's orderly shutdown takes milliseconds.
run(command, main, () => OWN_FAILURE).then(() => process.exit());
