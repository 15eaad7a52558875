import { showTarget, type Target } from "./hosts/target.ts";
import type { Refusal } from "./options.ts";

const MAX_TARGETS = 100;

/** A count of what was refused, which a client cannot make grow without end. */
export class Refusals {
  readonly #byTarget = new Map<string, Refusal>();
  #more = 0;

  add(target: Target, reason: string, word: string): void {
    const key = showTarget(target);
    const known = this.#byTarget.get(key);
    if (known) known.count++;
    else if (this.#byTarget.size < MAX_TARGETS) this.#byTarget.set(key, { ...target, count: 1, reason, word });
    else this.#more++;
  }

  summary(): { refused: Refusal[]; more: number } {
    return { refused: Array.from(this.#byTarget.values(), (refusal) => ({ ...refusal })), more: this.#more };
  }
}
