import { loadAgents } from "@paddock/agents";
import { allowOnly, allowOperands, type Call, type ExitStatus, notice, report, UsageError } from "@paddock/cli";
import { applyFork } from "./apply-fork.ts";
import { chooseFork } from "./choose-fork.ts";
import type { command } from "./command.ts";
import { writeCommits } from "./commits.ts";
import { compareFork, compareOldNew, reportLeftOut } from "./comparison.ts";
import { FORMS, showChanges } from "./show.ts";
import { pointOutUnasked } from "./unasked.ts";

type FsdiffCall = Call<typeof command>;

export const troubleStatus = ({ options }: FsdiffCall): ExitStatus => (options["exit-code"] ? 2 : 1);

function contextOf(text = "3"): number {
  if (/^\d{1,9}$/.test(text.trim())) return Number(text);
  throw new UsageError("-U", `${text} is not a number of lines`);
}

export async function main(call: FsdiffCall): Promise<ExitStatus> {
  const { options, operands, rest: paths = [] } = call;
  // A broken recipe is for confine to refuse. Here it only leaves a warning out.
  await loadAgents().catch(report);
  const usePager = !options["no-pager"];
  if (options.apply) {
    allowOnly(call, "--apply", ["apply", "all", "no-pager"]);
    allowOperands(operands, 1);
    const fork = chooseFork(operands[0]);
    return fork.inTurn(() => applyFork(fork, paths, options.all));
  }
  if (options.commits) {
    allowOnly(call, "--commits", ["commits", "no-pager"]);
    allowOperands(operands, 1);
    if (paths.length > 0) throw new UsageError("--commits", "takes no PATH");
    return writeCommits(chooseFork(operands[0]), usePager);
  }

  const form = FORMS.find((name) => options[name]);
  if (form) allowOnly(call, `--${form}`, [form, "all", "exit-code", "unified", "no-pager"]);
  allowOperands(operands, 2);
  const context = contextOf(options.unified);
  const [first, second] = operands;
  const comparison =
    first !== undefined && second !== undefined
      ? compareOldNew(first, second, paths)
      : compareFork(chooseFork(first), paths, options.all);

  try {
    await showChanges(comparison, { form, context, usePager });
  } finally {
    reportLeftOut(comparison);
    pointOutUnasked(comparison.fork, comparison.changes);
  }
  if (comparison.unreadable.length > 0) return troubleStatus(call);
  if (comparison.changes.length === 0 && form !== "json") notice(comparison.whenEmpty);
  return options["exit-code"] && comparison.changes.length > 0 ? 1 : 0;
}
