import { run } from "@paddock/cli";
import { command } from "./command.ts";
import { chooseLanguage } from "./language.ts";
import { main, statusOf } from "./main.ts";

chooseLanguage();
run(command, main, statusOf);
