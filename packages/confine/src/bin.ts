#!/usr/bin/env node
import { run } from "@paddock/cli";
import { command, OWN_FAILURE } from "./command.ts";
import { main } from "./main.ts";

run(command, main, () => OWN_FAILURE);
