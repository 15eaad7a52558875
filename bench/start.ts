// What a command takes that has nothing to do.
import { commands } from "../scripts/commands.ts";
import { against, bareNode } from "./race.ts";
import { scratch } from "./shell.ts";

for (const name of commands) against(`\`${name} --help\``, scratch, `${name} --help`, bareNode(), 15);
