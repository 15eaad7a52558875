import { type Command, t } from "@paddock/cli";
import { globalOptions, type Subcommand } from "./handler.ts";
import { provisionCommands } from "./provision/commands.ts";

export const subcommands: Readonly<Record<string, Subcommand>> = { ...provisionCommands };

export const command = {
  name: "vmctl",
  summary: t`give a coding agent a whole machine`,
  usage: ["[options] COMMAND [ARG...]", "COMMAND --help"],
  options: globalOptions,
  operands: "command",
  parts: subcommands,
} as const satisfies Command;
