import { hasCode } from "@paddock/sys";
import { version } from "../../../package.json";
import type { Command } from "./command.ts";
import { Failure, toFailure, UsageError } from "./failure.ts";
import { helpText } from "./help.ts";
import { t } from "./language.ts";
import { notice, print, speakAs } from "./output.ts";
import { type Call, parse } from "./parse.ts";

export type ExitStatus = number;

/** The status for an error, given the call as far as it was understood. */
export type StatusOf<C extends Command> = (failure: Failure, call: Call<C> | undefined) => ExitStatus;

const CLOSED_PIPE = 141;

export function report(error: unknown): Failure {
  const failure = toFailure(error);
  notice(failure.message, ...(failure.nextStep?.split("\n") ?? []));
  return failure;
}

/** Answers `--help` and `--version`, if the call asks for one of them. */
export function answers(command: Command, { given }: { given: Set<string> }): boolean {
  if (given.has("help")) print(helpText(command));
  else if (given.has("version")) print(`${command.name.split(" ")[0]} ${version}\n`);
  return given.has("help") || given.has("version");
}

/** Runs a command as this process: parses, answers `--help` and `--version`, reports errors, sets the status. */
export async function run<C extends Command>(
  command: C,
  main: (call: Call<C>) => ExitStatus | Promise<ExitStatus>,
  statusOf: StatusOf<C> = (failure) => (failure instanceof UsageError ? 2 : 1),
): Promise<void> {
  speakAs(command.name);
  let call: Call<C> | undefined;
  try {
    call = parse(command, process.argv.slice(2));
    if (!answers(command, call)) process.exitCode = await main(call);
  } catch (error) {
    if (hasCode(error, "EPIPE")) {
      process.exitCode = CLOSED_PIPE;
      return;
    }
    const lacksStep = error instanceof UsageError && !error.nextStep;
    report(lacksStep ? new Failure(error.subject, error.problem, t`see \`${command.name} --help\``) : error);
    const failure = toFailure(error);
    process.exitCode = failure.status ?? statusOf(failure, call);
  }
}
