import type { Command } from "@paddock/cli";

/** Every lower status may be the command's own. */
export const OWN_FAILURE = 125;

export const command = {
  name: "confine",
  summary: "run a command locked into a fork of the project",
  usage: [
    "[OPTION]... [-n NAME | --rm | -d DIR] [--] [COMMAND [ARG...]]",
    "--explain [OPTION]... [COMMAND [ARG...]]",
    "--why PATH [OPTION]... [COMMAND [ARG...]]",
    "--accept NAME",
    "--doctor",
  ],
  operands: "command",
  options: {
    write: { short: "w", value: "PATH", repeats: true, complete: "file", help: "let the command change PATH" },
    read: { short: "r", value: "PATH", repeats: true, complete: "file", help: "let the command read PATH" },
    env: { short: "e", value: "NAME[=VALUE]", repeats: true, complete: "variable", help: "pass or set a variable" },
    socket: { value: "PATH", repeats: true, complete: "file", help: "let the command connect to a UNIX socket" },
    name: { short: "n", value: "NAME", help: "make the fork PROJECT.NAME, or go back into it" },
    rm: { help: "afterwards save the fork's work, and remove the fork" },
    dir: { short: "d", value: "DIR", complete: "folder", help: "work in DIR itself, without a fork" },
    explain: { help: "show what would be open, and run nothing" },
    why: { value: "PATH", complete: "file", help: "say whether PATH would be open, and what decides" },
    accept: { value: "NAME", help: "put back what was set aside after a run" },
    doctor: { help: "name the sandbox that this machine gives, and try each promise" },
  },
} as const satisfies Command;
