import { setTimeout as pause } from "node:timers/promises";
import { formatAge, t } from "@paddock/cli";
import type { Desk } from "../options.ts";
import { log } from "../programs.ts";
import { chooseDialog, showDialog } from "./dialog.ts";
import { offer } from "./pending.ts";
import { type Answer, oneLine, type Question, quote, type Shown } from "./question.ts";

const USUAL = { wait: 120_000, hold: 600_000 };
const MOST_WAITING = 4;
/** After this many questions in a row without a yes, a run is refused unasked for a time that doubles. */
const [MOST_REFUSALS, FIRST_QUIET_MS] = [3, 60_000];
/** Between two questions, so that a second click or key for one cannot land on the next. */
const GAP_MS = 1000;

export interface AskOptions {
  /** A question that has not been shown by the time this aborts is dropped. */
  signal?: AbortSignal | undefined;
  /** Hears a sentence that says where the question waits. */
  onWaiting?: (line: string, hasDialog: boolean) => void;
}

/** The questions of one run. Each has an answer of its own, and only one is shown at a time. */
export class Asker {
  private readonly closing = new AbortController();
  private readonly heldUntil = new Map<string, number>();
  private turn: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private refusals = 0;
  private quietUntil = 0;
  private lastEnded = 0;

  constructor(
    private readonly who: string,
    private readonly desk: Desk,
  ) {}

  /** Resolves to undefined for a yes, or else to the reason for the no. */
  async refusal(question: Question, options: AskOptions = {}): Promise<string | undefined> {
    if (this.isHeld(question)) return undefined;
    if (this.waiting >= MOST_WAITING) return t`too many questions are waiting for the user`;
    this.waiting++;
    const result = this.turn.then(() => this.takeTurn(question, options)).finally(() => this.waiting--);
    this.turn = result.catch(() => {});
    return result;
  }

  close(): void {
    this.closing.abort();
  }

  private isHeld({ scope }: Question): boolean {
    return scope !== undefined && Date.now() < (this.heldUntil.get(scope.key) ?? 0);
  }

  private async takeTurn(question: Question, options: AskOptions): Promise<string | undefined> {
    if (this.isHeld(question)) return undefined;
    const quiet = this.quietUntil - Date.now();
    if (quiet > 0) return t`the user allowed none of the last requests, and is not asked again for ${formatAge(quiet)}`;
    const { signal } = this.closing;
    await pause(Math.max(this.lastEnded + GAP_MS - Date.now(), 0), undefined, { signal }).catch(() => {});
    if (signal.aborted || options.signal?.aborted) return t`the request was withdrawn`;

    const { wait = USUAL.wait, hold = USUAL.hold } = this.desk.settings?.ask ?? {};
    const { title, text = "", scope } = question;
    const shown: Shown = { who: oneLine(this.who), title: oneLine(title), ...quote(text), expires: Date.now() + wait };
    if (scope && hold) shown.hold = oneLine(t`Allow ${scope.what} for ${formatAge(hold)}`);
    const answer = await this.show(shown, options);
    log(`${shown.who}: ${shown.title} ${answer ?? "no answer"}`);
    this.lastEnded = Date.now();
    if (answer === "hold" && scope) this.heldUntil.set(scope.key, Date.now() + hold);
    this.refusals = answer === "yes" || answer === "hold" ? 0 : this.refusals + 1;
    if (this.refusals === 0) return undefined;
    if (this.refusals >= MOST_REFUSALS) {
      this.quietUntil = Date.now() + FIRST_QUIET_MS * 2 ** Math.min(this.refusals - MOST_REFUSALS, 4);
    }
    return answer ? t`the user refused` : t`the user gave no answer, in a dialog or through \`confine --approve\``;
  }

  private show(shown: Shown, { onWaiting }: AskOptions): Promise<Answer | undefined> {
    const over = new AbortController();
    const dialog = chooseDialog(this.desk);
    const pointToTerminal = () =>
      onWaiting?.(t`waiting for approval: run \`confine --approve\` in another terminal`, false);
    return new Promise<Answer | undefined>((resolve, reject) => {
      const giveUp = () => resolve(undefined);
      const timer = setTimeout(giveUp, shown.expires - Date.now());
      this.closing.signal.addEventListener("abort", giveUp);
      over.signal.addEventListener("abort", () => {
        clearTimeout(timer);
        this.closing.signal.removeEventListener("abort", giveUp);
      });
      offer(shown, over.signal).then(resolve, reject);
      if (!dialog) return pointToTerminal();
      onWaiting?.(t`waiting for approval: answer the dialog, or run \`confine --approve\` in another terminal`, true);
      showDialog(this.desk, dialog, shown, over.signal).then(
        (answer) => (answer ? resolve(answer) : pointToTerminal()),
        reject,
      );
    }).finally(() => over.abort());
  }
}

/** Asks one question, by a dialog and through `confine --approve` at once. True for a yes. */
export const ask = async (who: string, question: Question, options: Desk & AskOptions = {}): Promise<boolean> =>
  (await new Asker(who, options).refusal(question, options)) === undefined;
