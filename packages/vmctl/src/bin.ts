import { run } from "@paddock/cli";
import { command } from "./command.ts";
import { main, statusOf } from "./main.ts";

run(command, main, statusOf);
