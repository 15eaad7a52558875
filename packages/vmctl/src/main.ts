import {
  answers,
  type Call,
  type Command,
  commandOf,
  type ExitStatus,
  helpText,
  OWN_FAILURE,
  parse,
  type StatusOf,
  t,
  UsageError,
  writeTo,
} from "@paddock/cli";
import { command, subcommands } from "./command.ts";
import { contextFor } from "./context.ts";
import type { Subcommand } from "./handler.ts";

type Options = Call<typeof command>["options"];

const subcommandNamed = (word = ""): Subcommand | undefined =>
  Object.hasOwn(subcommands, word) ? subcommands[word] : undefined;

function parsePart(table: Command, args: string[]): Call<Command> {
  const call = parse(table, args);
  const { operands, rest } = call;
  if (!rest) return call;
  if (table.operands !== "command") return { ...call, operands: [...operands, ...rest], rest: undefined };
  return args.at(-rest.length - 1) === "--" ? call : { ...call, operands: rest.slice(0, 1), rest: rest.slice(1) };
}

async function dispatch(outer: Options, [word = "", ...args]: string[]): Promise<ExitStatus> {
  const part = subcommandNamed(word);
  if (!part) throw (await import("./comfort/unknown-word.ts")).unknownWord(word, Object.keys(subcommands));
  const table = commandOf(command, word, part);
  try {
    const call = parsePart(table, args);
    if (answers(table, call)) return 0;
    const given = Object.entries(call.options).filter(([name]) => call.given.has(name));
    const context = contextFor({ ...outer, ...Object.fromEntries(given) });
    return await (await part.load())(context, call);
  } catch (error) {
    if (!(error instanceof UsageError) || error.nextStep) throw error;
    throw new UsageError(error.subject, error.problem, t`see \`${table.name} --help\``, error.status);
  }
}

export async function main({ options, rest }: Call<typeof command>): Promise<ExitStatus> {
  if (rest?.length) return dispatch(options, rest);
  const { ask } = contextFor(options);
  if (ask.isPossible) return dispatch(options, await (await import("./comfort/menu.ts")).menu(ask, subcommands));
  writeTo(2, helpText(command));
  return 2;
}

export const statusOf: StatusOf<typeof command> = (failure, call) => {
  if (subcommandNamed(call?.rest?.[0])?.operands === "command") return OWN_FAILURE;
  return failure instanceof UsageError ? 2 : 1;
};
