// The web page imports this file, so it imports nothing.

/** A question as the user sees it. All its text is bounded and printable. */
export interface Shown {
  who: string;
  title: string;
  /** Short lines from the sandbox, to be set apart from the rest. */
  quoted: string[];
  /** Says how much of the sandbox's text is left out, if any is. */
  omission?: string;
  /** The label of the answer "hold", where it is offered. */
  hold?: string;
  /** When no answer becomes a no, in milliseconds since 1970. */
  expires: number;
}
