import { allOptions, type Command } from "./command.ts";
import { t } from "./language.ts";
import { columns } from "./wording.ts";

export function helpText(command: Command): string {
  const indented = (rows: [string, string][]) => columns(rows.map(([name, help]) => ["", name, help]));
  const options = allOptions(command).map(([name, { short, value, help }]): [string, string] => [
    `${short ? `-${short},` : "   "} --${name}${value ? ` ${value}` : ""}`,
    help,
  ]);
  const words = [
    ...Object.entries(command.subcommands ?? {}),
    ...Object.entries(command.parts ?? {}).map(([word, { summary }]): [string, string] => [word, summary]),
  ];
  const label = t`usage:`;
  const usage = (form: string, index: number) => `${index ? " ".repeat(label.length) : label} ${command.name} ${form}`;
  return [
    `${command.name} - ${command.summary}\n`,
    command.usage.map((form, index) => `${usage(form, index).trimEnd()}\n`).join(""),
    ...(words.length > 0 ? [indented(words)] : []),
    indented(options),
    `${t`See \`man ${command.page ?? command.name}\`.`}\n`,
  ].join("\n");
}
