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
}

export const allOptions = (command: Command): [string, Option][] =>
  Object.entries({
    ...command.options,
    help: { short: "h", help: "show this help" },
    version: { help: "show the version" },
  });
