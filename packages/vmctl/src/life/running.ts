import type { State } from "@paddock/machines";
import type { Context } from "../context.ts";
import { type Machine, stateOfMachine } from "../machine.ts";
import { expectNetInForce } from "./net-in-force.ts";

export interface Circumstances {
  /** The machine's state, where the caller has just read it. */
  state?: State | undefined;
  /** Whether `--adopt` is given. */
  mayAdopt?: boolean;
  /** Whether the host is taken as it is. */
  skipsPrepare?: boolean;
}

/** Adopts, creates or starts a machine, whichever it takes to have it running. Returns its state then. */
export async function bringUp(context: Context, machine: Machine, given: Circumstances = {}): Promise<State> {
  const state = given.state ?? (await stateOfMachine(machine));
  if (!state.isOurs || state.status !== "running") {
    return (await import("./starting.ts")).getRunning(context, machine, state, given);
  }
  expectNetInForce(machine.spec);
  // A folder that the user has since made read-only does not wait for a start.
  const open = state.shares.filter(({ isReadOnly }) => !isReadOnly).map(({ source }) => source);
  const { mounts } = await context.config();
  const closed = mounts.filter(
    ({ vm, source, isReadOnly }) => isReadOnly && vm === machine.vm.name && open.includes(source),
  );
  for (const mount of closed) await (await import("./shares.ts")).ensureMounted(context, machine, mount);
  return closed.length > 0 ? stateOfMachine(machine) : state;
}
