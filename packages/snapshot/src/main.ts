import { existsSync } from "node:fs";
import {
  allowOnly,
  allowOperands,
  type ExitStatus,
  Failure,
  OWN_FAILURE,
  type StatusOf,
  UsageError,
} from "@paddock/cli";
import { placeToRead, placeToSave } from "@paddock/store";
import { parseInterval, settingsOf, whereaboutsOf } from "./arguments.ts";
import { command, type SnapshotCall } from "./command.ts";
import { list, printPath } from "./list.ts";
import { loop } from "./loop.ts";
import { restore } from "./restore.ts";
import { prune, takeOne } from "./take.ts";
import { verify } from "./verify.ts";
import { wrap } from "./wrap.ts";

const LIMITS = ["keep", "method", "max-size"];
const TAKING = ["directory", "to", "exclude", "no-exclude", ...LIMITS];

const SUBCOMMANDS = {
  list: { run: list, options: ["json"], operands: 1 },
  path: { run: printPath, options: [], operands: 1 },
  restore: { run: restore, options: ["into", "dry-run"], operands: Number.POSITIVE_INFINITY },
  prune: { run: prune, options: ["dry-run", ...LIMITS], operands: 0 },
  verify: { run: verify, options: ["json"], operands: 1 },
} satisfies Record<keyof typeof command.subcommands, unknown>;

const subcommandOf = ({ operands: [first = ""] }: SnapshotCall) =>
  Object.hasOwn(SUBCOMMANDS, first) ? SUBCOMMANDS[first as keyof typeof SUBCOMMANDS] : undefined;

function save(call: SnapshotCall): Promise<ExitStatus> {
  const { options, operands, rest } = call;
  if (options.every === undefined) {
    if (rest) throw new UsageError("--", "a command needs --every");
    allowOnly(call, "taking one snapshot", TAKING);
  } else allowOnly(call, "--every", [...TAKING, "every", "skip-first"]);
  allowOperands(operands, options.directory === undefined ? 1 : 0);
  if (rest?.length === 0) throw new UsageError("--", "needs a command after it");
  const [folder] = operands;
  if (folder === "") throw new UsageError("''", "is not a folder");
  const settings = settingsOf(call);
  const place = placeToSave(whereaboutsOf(call, folder));
  if (folder !== undefined && /^[a-z]+$/.test(folder) && !existsSync(place.source) && !existsSync(place.store)) {
    throw new Failure(folder, "no such folder", `the subcommands are ${Object.keys(command.subcommands).join(", ")}`);
  }
  if (options.every === undefined) return takeOne(place, settings);
  const schedule = { every: parseInterval(options.every), skipFirst: options["skip-first"] };
  return rest ? wrap(place, settings, schedule, rest) : loop(place, settings, schedule);
}

export function main(call: SnapshotCall): Promise<ExitStatus> {
  const subcommand = subcommandOf(call);
  if (!subcommand) return save(call);
  const [name = "", ...operands] = [...call.operands, ...(call.rest ?? [])];
  allowOnly(call, name, ["directory", "to", ...subcommand.options]);
  allowOperands(operands, subcommand.operands);
  const where = whereaboutsOf(call);
  return subcommand.run({ call, operands, where, place: placeToRead(where) });
}

export const statusOf: StatusOf<typeof command> = (failure, call) => {
  const wraps = call
    ? call.rest && !subcommandOf(call)
    : process.argv.includes("--every") && process.argv.includes("--");
  return wraps ? OWN_FAILURE : failure instanceof UsageError ? 2 : 1;
};
