import { type Command, t } from "@paddock/cli";
import { comfortCommands } from "./comfort/commands.ts";
import { configCommands } from "./config/commands.ts";
import { forwardingCommands } from "./forwarding/commands.ts";
import { globalOptions, type Subcommand } from "./handler.ts";
import { healthCommands } from "./health/commands.ts";
import { lifeCommands } from "./life/commands.ts";
import { provisionCommands } from "./provision/commands.ts";
import { runCommands } from "./run/commands.ts";

export const subcommands: Readonly<Record<string, Subcommand>> = {
  ...runCommands,
  ...lifeCommands,
  ...healthCommands,
  ...configCommands,
  ...forwardingCommands,
  ...provisionCommands,
  ...comfortCommands,
};

export const command = {
  name: "vmctl",
  summary: t`give a coding agent a whole machine`,
  usage: ["[options] COMMAND [ARG...]", "COMMAND --help"],
  options: globalOptions,
  operands: "command",
  parts: subcommands,
} as const satisfies Command;
