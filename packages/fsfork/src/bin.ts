import { run } from "@paddock/cli";
import { command } from "./command.ts";
import { main } from "./main.ts";

run(command, main);
