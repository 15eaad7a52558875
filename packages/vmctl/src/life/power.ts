import { allowOperands, type Call, Failure, t } from "@paddock/cli";
import type { State } from "@paddock/machines";
import type { Context } from "../context.ts";
import { ensureTunnels } from "../forwarding/ensure.ts";
import type { Handler } from "../handler.ts";
import { type Handle, type Machine, withStates } from "../machine.ts";
import { checkUnattended } from "../run/unattended.ts";
import { askBeforeEnding } from "./at-work.ts";
import type { Ending, Starting } from "./commands.ts";
import { forEach } from "./each.ts";
import { bringUp } from "./running.ts";
import { adopt } from "./starting.ts";
import { handlesFor, stopMachine, strangerFailure } from "./stopping.ts";
import { catchUp } from "./up.ts";

async function toStart(context: Context, { operands, options }: Call<Starting>): Promise<[Machine, State][]> {
  allowOperands(operands, 1);
  return withStates(await context.machines(operands[0], options.all));
}

async function toEnd(context: Context, { operands, options }: Call<Ending>): Promise<[Handle, State][]> {
  allowOperands(operands, 1);
  return withStates(await handlesFor(context, operands[0], options.all));
}

export function expectMade({ vm }: Handle, { status }: State): void {
  if (status !== "absent") return;
  throw new Failure(vm.name, t`the VM does not exist yet`, t`make it with \`vmctl create ${vm.name}\``);
}

export const create: Handler<Starting> = async (context, call) =>
  forEach(await toStart(context, call), async ([machine, state]) => {
    await catchUp(context, machine, { state, mayAdopt: call.options.adopt }, { hasBundles: true, hasAgents: false });
    await ensureTunnels(context, machine.vm.name);
  });

export const start: Handler<Starting> = async (context, call) =>
  forEach(await toStart(context, call), async ([machine, state]) => {
    expectMade(machine, state);
    await catchUp(context, machine, { state, mayAdopt: call.options.adopt }, { hasBundles: false, hasAgents: false });
    await ensureTunnels(context, machine.vm.name);
  });

export const restart: Handler<Starting> = async (context, call) => {
  const found = await toStart(context, call);
  await askBeforeEnding(context, found);
  return forEach(found, async ([machine, state]) => {
    expectMade(machine, state);
    await stopMachine(context, machine, state.isOurs ? state : await adopt(context, machine, call.options.adopt));
    await bringUp(context, machine);
    await ensureTunnels(context, machine.vm.name);
  });
};

export const stop: Handler<Ending> = async (context, call) => {
  const found = await toEnd(context, call);
  await askBeforeEnding(context, found);
  return forEach(found, ([machine, state]) => stopMachine(context, machine, state));
};

export const destroy: Handler<Ending> = async (context, call) => {
  const present = (await toEnd(context, call)).filter(([, { status }]) => status !== "absent");
  const names = present.filter(([, { isOurs }]) => isOurs).map(([{ vm }]) => vm.name);
  if (present.length === 0) context.watcher.remark(t`there is nothing to destroy`);
  if (names.length > 0) {
    const question = t`Destroy ${names.join(", ")}, with all on its own disk and its saves? Mounted folders stay.`;
    await context.ask.insist(question, { initial: false });
  }
  return forEach(present, async ([machine, state]) => {
    if (!state.isOurs) throw strangerFailure(machine);
    await machine.driver.destroy(machine.vm.name);
    await checkUnattended(state);
    context.watcher.step(t`destroyed ${machine.vm.name}`);
  });
};
