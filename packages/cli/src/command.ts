import { t } from "./language.ts";

/** What the shell offers for a value: a kind of thing, or a list of words. */
export type Completion = "file" | "folder" | "command" | "variable" | readonly string[];

export interface Option {
  help: string;
  short?: string;
  /** The placeholder of its value in help. An option without one is a switch. */
  value?: string;
  repeats?: true;
  complete?: Completion;
}

/** The one table from which a command's parser, help and completion are made. */
export interface Command {
  name: string;
  summary: string;
  /** Each form, without the command's name. */
  usage: readonly string[];
  /** By long name. `--help` and `--version` are implied. */
  options: Readonly<Record<string, Option>>;
  /** With "command", options end at the first operand, and the rest belongs to that command. */
  operands: Completion;
  /** Words that may stand first, each with its help. */
  subcommands?: Readonly<Record<string, string>>;
  /** Subcommands with tables of their own. `options` holds for all of them, before and after their word. */
  parts?: Readonly<Record<string, Part>>;
  /** Its man page, where that has another name. */
  page?: string;
}

/** With `operands: "command"`, options end at the first operand, which is the only one: the others are the rest. */
export type Part = Omit<Command, "name" | "subcommands" | "parts">;

/** A part as a command of its own. */
export const commandOf = (command: Command, word: string, part: Part): Command => ({
  page: command.name,
  ...part,
  name: `${command.name} ${word}`,
  options: { ...part.options, ...command.options },
});

export const allOptions = (command: Command): [string, Option][] =>
  Object.entries({
    ...command.options,
    help: { short: "h", help: t`show this help` },
    version: { help: t`show the version` },
  });
