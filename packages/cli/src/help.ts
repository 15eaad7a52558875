import { allOptions, type Command } from "./command.ts";
import { columns } from "./wording.ts";

export function helpText(command: Command): string {
  const indented = (rows: string[][]) => columns(rows.map((row) => ["", ...row]));
  const options = allOptions(command).map(([name, { short, value, help }]) => [
    `${short ? `-${short},` : "   "} --${name}${value ? ` ${value}` : ""}`,
    help,
  ]);
  return [
    `${command.name} - ${command.summary}\n`,
    command.usage.map((form, index) => `${index ? "      " : "usage:"} ${command.name} ${form}\n`).join(""),
    ...(command.subcommands ? [indented(Object.entries(command.subcommands))] : []),
    indented(options),
    `See \`man ${command.name}\`.\n`,
  ].join("\n");
}
