import { homedir } from "node:os";
import { Failure } from "@paddock/cli";
import { isWithin } from "@paddock/sys";
import * as v from "valibot";
import type { Health, Input, Name, Output } from "./api.ts";
import type { Tickets } from "./tickets.ts";

/** What only confine knows. */
export interface Confine {
  /** The folder of its records. */
  state: string;
  /** The words that start it. */
  command: string[];
  /** Throws unless the text would do as the confine.yaml at that path. */
  checkOptions(path: string, text: string): void;
  removeProfile(name: string, state: string): void;
  examine(): Promise<Health>;
}

export interface Context extends Confine {
  here: string;
  tickets: Tickets;
}

export type Job = (input: unknown, context: Context) => unknown;

/** An entry for the table of jobs. `shape` is what its input has to look like. */
export function job<N extends Name>(
  name: N,
  shape: { [Key in keyof Input<N>]: v.GenericSchema<Input<N>[Key]> },
  run: (input: Input<N>, context: Context) => Output<N> | Promise<Output<N>>,
): [Name, Job] {
  const schema = v.object(shape as v.ObjectEntries);
  return [
    name,
    (input, context) => {
      if (!v.is(schema, input)) throw new Failure(name, "the request has the wrong form");
      return run(input as Input<N>, context);
    },
  ];
}

export const text = v.string();
export const flag = v.boolean();

export const shortPath = (path: string): string =>
  homedir() !== "/" && isWithin(path, homedir()) ? `~${path.slice(homedir().length)}` : path;
