import { Failure } from "@paddock/cli";
import { type Folder, hasCode } from "@paddock/sys";
import { readState } from "@paddock/tree";
import { FORMAT } from "./store-file.ts";

type Test = (value: unknown) => boolean;

/** A test for each field of a state file. */
export type Shape<State> = { [Field in keyof State]-?: Test };

export const isText: Test = (value) => typeof value === "string";
export const isCount: Test = (value) => Number.isSafeInteger(value) && (value as number) >= 0;

/** In milliseconds, and before the year 10000, which no snapshot's name can spell. */
export const isTime: Test = (value) => typeof value === "number" && value >= 0 && value < 2.5e14;

const NO_PATH = /[^\x01-\xff]|(?:^|\/)\.{0,2}(?:\/|$)/;

/** A path that leads down from the top of a snapshot, or the empty one. */
export const isPath: Test = (value) => typeof value === "string" && (value === "" || !NO_PATH.test(value));

export const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);

export const optional =
  (test: Test): Test =>
  (value) =>
    value === undefined || test(value);

export function fits<State>(value: unknown, shape: Shape<State>): value is State {
  if (typeof value !== "object" || value === null) return false;
  for (const field in shape) if (!shape[field]((value as State)[field])) return false;
  return true;
}

/**
 * What a state file holds, or undefined where it is missing. For one that is damaged or of another format,
 * `standIn` may give what to assume, from the time in milliseconds at which it was written.
 */
export function tryReadState<State>(
  folder: Folder,
  name: string,
  shape: Shape<State>,
  standIn?: (time: number) => State,
): State | undefined {
  // Most that are asked for are not there, which this finds out without the cost of an error.
  const stat = folder.stat(name);
  if (!stat) return undefined;
  try {
    const state = readState(folder, name, FORMAT);
    if (fits(state, shape)) return state;
  } catch (error) {
    if (!(error instanceof Failure || hasCode(error, "EFBIG"))) throw error;
  }
  return standIn?.(stat.mtime / 1000);
}
