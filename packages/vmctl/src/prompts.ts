import * as clack from "@clack/prompts";
import { printable, showStatus, t } from "@paddock/cli";
import type { Choice, TextQuestion } from "./questions.ts";

// The library has no setting for the words of its footers.
for (const hints of [clack.SELECT_INSTRUCTIONS, clack.MULTISELECT_INSTRUCTIONS]) {
  for (const [at, hint] of hints.entries()) {
    hints[at] = hint.replace("to navigate", t`to navigate`).replace("select", t`select`).replace("confirm", t`confirm`);
  }
}

/** Standard output is for the result. */
function onScreen(message: string) {
  showStatus("");
  return { message, output: process.stderr };
}

const optionsOf = (choices: Choice<string>[]) =>
  choices.map(({ value, label = value, hint }) => ({
    value,
    label: printable(label),
    ...(hint && { hint: printable(hint) }),
  }));

export const confirm = (message: string, initialValue: boolean) =>
  clack.confirm({ ...onScreen(message), initialValue, active: t`Yes`, inactive: t`No` });

export const pick = <T extends string>(message: string, choices: Choice<T>[]) =>
  clack.select({ ...onScreen(message), options: optionsOf(choices) }) as Promise<T | symbol>;

export const pickMany = <T extends string>(message: string, choices: Choice<T>[]) =>
  clack.multiselect({ ...onScreen(message), options: optionsOf(choices), required: false }) as Promise<T[] | symbol>;

export async function text(message: string, { fallback, check }: TextQuestion): Promise<string | symbol> {
  function validate(typed = ""): string | undefined {
    if (typed.trim()) return check?.(typed.trim());
    return fallback === undefined ? t`An answer is needed.` : undefined;
  }
  const answer = await clack.text({ ...onScreen(message), placeholder: printable(fallback ?? ""), validate });
  return typeof answer === "symbol" ? answer : answer?.trim() || (fallback ?? "");
}
