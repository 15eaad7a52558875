import { type Call, OWN_FAILURE, run } from "@paddock/cli";
import { expectRun } from "@paddock/sandbox";
import { command, FORMS_WITHOUT_RUN } from "./command.ts";

async function start(call: Call<typeof command>) {
  const { net, lockdown } = call.options;
  // The sandbox's own Node takes as long to start as all the rest of confine to load and plan.
  if (!FORMS_WITHOUT_RUN.some((name) => call.given.has(name)))
    expectRun(lockdown || net.some((word) => word !== "open"));
  return (await import("./main.ts")).main(call);
}

// All output is written by then, and Node's orderly shutdown takes milliseconds.
run(command, start, () => OWN_FAILURE).then(() => process.exit());
