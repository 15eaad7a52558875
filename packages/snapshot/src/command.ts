import type { Call, Command } from "@paddock/cli";
import type { Place, Whereabouts } from "@paddock/store";

export const command = {
  name: "snapshot",
  summary: "take, keep and restore snapshots of a project folder",
  usage: [
    "[DIR] [--to STORE] [--exclude PATTERN]... [--keep N] [--method thin|tail] [--max-size SIZE]",
    "--every TIME [--skip-first] [DIR] [options] [-- COMMAND [ARG...]]",
    "list [--json] [PATH]",
    "path WHEN",
    "restore [--into DIR] [--dry-run] WHEN [PATH...]",
    "prune [--dry-run] [--keep N] [--method thin|tail] [--max-size SIZE]",
    "verify [--json] [WHEN]",
  ],
  subcommands: {
    list: "show the snapshots, or the versions of one path",
    path: "print a snapshot's folder; WHEN is a name, latest, latest~2, before-wipe or an age such as 10m",
    restore: "bring back the whole folder or some paths, after saving the present state",
    prune: "delete the snapshots that the limits have no room for",
    verify: "check contents against the recorded hashes",
  },
  options: {
    directory: {
      short: "C",
      value: "DIR",
      complete: "folder",
      help: "the project folder (default: the one around here)",
    },
    to: { value: "STORE", complete: "folder", help: "where its snapshots are (default: backups-NAME beside it)" },
    exclude: { value: "PATTERN", repeats: true, help: "leave out what matches, as in .backupignore; remembered" },
    "no-exclude": { help: "forget the remembered patterns" },
    keep: { value: "N", help: "how many snapshots to keep (default: 100); remembered" },
    method: {
      value: "METHOD",
      complete: ["thin", "tail"],
      help: "thin keeps ever fewer with age (default), tail the newest; remembered",
    },
    "max-size": { value: "SIZE", help: "the most that the store may take, such as 10G, or none; remembered" },
    every: { value: "TIME", help: "repeat after 30s, 5m, 1h30m, or a number of minutes" },
    "skip-first": { help: "wait before the first snapshot too" },
    into: { value: "DIR", complete: "folder", help: "restore into another folder" },
    "dry-run": { short: "n", help: "show what restore or prune would do" },
    json: { help: "print JSON" },
  },
  operands: "file",
} as const satisfies Command;

export type SnapshotCall = Call<typeof command>;

/** What a subcommand is asked, and about which store. */
export interface Request {
  call: SnapshotCall;
  operands: string[];
  where: Whereabouts;
  place: Place;
}
