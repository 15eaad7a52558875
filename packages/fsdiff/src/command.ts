import type { Command } from "@paddock/cli";

export const command = {
  name: "fsdiff",
  summary: "turn the changes in a fork into a patch",
  usage: [
    "[--stat | --name-status | --json] [--all] [--exit-code] [-U N] [FORK | OLD NEW] [-- PATH...]",
    "--apply [--all] [FORK] [-- PATH...]",
    "--commits [FORK]",
  ],
  options: {
    apply: { help: "merge the changes into the source" },
    commits: { help: "write the fork's commits, for `git am`" },
    stat: { help: "count the changed lines of each file" },
    "name-status": { help: "list the changed files" },
    json: { help: "list the changed files as JSON" },
    all: { help: "include changes that were taken before" },
    "exit-code": { help: "exit with 1 if there are changes, and 2 for trouble" },
    unified: { short: "U", value: "N", help: "show N lines around each edit (default 3)" },
    "no-pager": { help: "write straight to the terminal" },
  },
  operands: "folder",
} as const satisfies Command;
