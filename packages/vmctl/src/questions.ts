import { Failure, isTerminal, printable, t, UsageError } from "@paddock/cli";

export interface Choice<T extends string> {
  value: T;
  label?: string;
  hint?: string;
}

export interface TextQuestion {
  /** What Enter gives. Without it an answer is needed. */
  fallback?: string;
  /** Says what is wrong with an answer. */
  check?(answer: string): string | undefined;
}

/** Without a terminal each question fails, and `instead` tells how to answer it on the command line. */
export interface Questions {
  /** Whether there is a terminal, and `--non-interactive` is not given. */
  isPossible: boolean;
  /** Whether `-y` is given. */
  isAgreed: boolean;
  /** `-y` answers this one, unless there is an `instead`. */
  confirm(question: string, options?: { initial?: boolean; instead?: string }): Promise<boolean>;
  /** As `confirm`, but a no ends the command. */
  insist(question: string, options?: { initial?: boolean; instead?: string }): Promise<void>;
  /** A single choice is taken unasked. */
  pick<T extends string>(question: string, choices: readonly (T | Choice<T>)[], instead: string): Promise<T>;
  pickMany<T extends string>(question: string, choices: readonly (T | Choice<T>)[], instead: string): Promise<T[]>;
  text(question: string, instead: string, options?: TextQuestion): Promise<string>;
}

type Prompts = typeof import("./prompts.ts");

/** The status after Ctrl-C at a question. */
export const INTERRUPTED = 130;

const toChoices = <T extends string>(choices: readonly (T | Choice<T>)[]): Choice<T>[] =>
  choices.map((choice) => (typeof choice === "string" ? { value: choice } : choice));

export function questions(isAgreed: boolean, isSilenced: boolean): Questions {
  async function put<T>(
    question: string,
    instead: string,
    prompt: (prompts: Prompts, message: string) => Promise<T | symbol>,
  ): Promise<T> {
    if (!ask.isPossible) throw new UsageError("", t`cannot ask here: ${question}`, instead);
    const answer = await prompt(await import("./prompts.ts"), printable(question));
    if (typeof answer === "symbol") throw new Failure("", t`cancelled`, undefined, INTERRUPTED);
    return answer;
  }
  const ask: Questions = {
    isAgreed,
    get isPossible() {
      return !isSilenced && isTerminal(0) && isTerminal(2);
    },
    confirm: async (question, { initial = true, instead } = {}) =>
      (isAgreed && !instead) ||
      put<boolean>(question, instead ?? t`agree with -y`, (prompts, message) => prompts.confirm(message, initial)),
    async insist(question, options) {
      if (!(await ask.confirm(question, options))) throw new Failure("", t`cancelled`);
    },
    async pick(question, choices, instead) {
      const all = toChoices(choices);
      if (all[0] && all.length === 1) return all[0].value;
      return put(question, instead, (prompts, message) => prompts.pick(message, all));
    },
    pickMany: (question, choices, instead) =>
      put(question, instead, (prompts, message) => prompts.pickMany(message, toChoices(choices))),
    text: (question, instead, options = {}) =>
      put(question, instead, (prompts, message) => prompts.text(message, options)),
  };
  return ask;
}
