import type { Command } from "@paddock/cli";

export const command = {
  name: "fsfork",
  summary: "fork a project folder",
  usage: [
    "[--no-ignore] [--include GLOB]... [-n NAME] [DIR [FORK]]",
    "-l [--json] [DIR]",
    "--prune [--older-than AGE] [--dry-run] [DIR]",
    "--refresh [--force] FORK",
    "--rm [--force] FORK...",
  ],
  operands: "folder",
  options: {
    name: { short: "n", value: "NAME", help: "call the fork DIR.NAME, not by the next number" },
    "no-ignore": { help: "take ignored files too" },
    include: { value: "GLOB", repeats: true, complete: "file", help: "take the ignored files that match" },
    list: { short: "l", help: "list the forks of a project, with their states" },
    json: { help: "list as JSON" },
    prune: { help: "remove the forks that hold no work" },
    "older-than": { value: "AGE", help: "prune only forks older than this, such as 1h or 7d" },
    "dry-run": { help: "say what would be pruned" },
    refresh: { help: "bring a fork up to its source's present state" },
    rm: { help: "remove forks" },
    force: { short: "f", help: "go ahead though work is lost or the fork is in use" },
  },
} as const satisfies Command;
