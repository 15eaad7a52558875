import { t } from "@paddock/cli";
import type { Subcommand } from "../handler.ts";
import type { Questions } from "../questions.ts";

/** The words of the command that the user picks. Its handler asks for whatever else it needs. */
export async function menu(ask: Questions, subcommands: Readonly<Record<string, Subcommand>>): Promise<string[]> {
  const choices = Object.entries(subcommands).map(([value, { summary }]) => ({
    value,
    label: `${value.padEnd(12)} ${summary}`,
  }));
  return [await ask.pick(t`What shall vmctl do?`, choices, t`name a command`)];
}
