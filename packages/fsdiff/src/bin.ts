import { run, UsageError } from "@paddock/cli";
import { command } from "./command.ts";
import { main, troubleStatus } from "./main.ts";

run(command, main, (failure, call) => (failure instanceof UsageError || !call ? 2 : troubleStatus(call)));
