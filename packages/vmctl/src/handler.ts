import { type Call, type ExitStatus, type Part, t } from "@paddock/cli";
import type { Context } from "./context.ts";

export const globalOptions = {
  config: { value: "FILE", complete: "file", help: t`the config (default: ~/.config/vmctl/config.yaml)` },
  yes: { short: "y", help: t`take yes for an answer` },
  "non-interactive": { help: t`never ask, even on a terminal` },
  debug: { help: t`show each program that is run, and its result` },
} as const satisfies Part["options"];

export type Handler<P extends Part> = (context: Context, call: Call<P>) => Promise<ExitStatus>;

export interface Subcommand extends Part {
  load(): Promise<Handler<Part>>;
}

/** Joins a table to its handler, which is loaded only when it is called. */
export const handledBy = <P extends Part>(table: P, load: () => Promise<Handler<P>>): Subcommand => ({
  ...table,
  load: load as Subcommand["load"],
});
