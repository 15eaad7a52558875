import { allowOperands, Failure, t } from "@paddock/cli";
import { checkedName, type State } from "@paddock/machines";
import type { Context } from "../context.ts";
import { ensureTunnels } from "../forwarding/ensure.ts";
import type { Handler } from "../handler.ts";
import { type Machine, stateOfMachine } from "../machine.ts";
import { checkUnattended } from "../run/unattended.ts";
import { askBeforeEnding } from "./at-work.ts";
import type { Saving } from "./commands.ts";
import { expectMade } from "./power.ts";
import { startBy } from "./starting.ts";
import { strangerFailure } from "./stopping.ts";

/** A single operand is the VM where the config has one of that name, and else the name of the save. */
async function read(context: Context, operands: string[]): Promise<[Machine, State, string | undefined]> {
  allowOperands(operands, 2);
  const { vms } = await context.config();
  const isVmNamed = operands.length === 2 || vms.some(({ name }) => name === operands[0]);
  const [name, label] = isVmNamed ? operands : [undefined, operands[0]];
  const machine = await context.machine(name);
  const state = await stateOfMachine(machine);
  if (!state.isOurs) throw strangerFailure(machine);
  expectMade(machine, state);
  return [machine, state, label];
}

export const save: Handler<Saving> = async (context, { operands }) => {
  const [{ vm, driver }, { saves }, given] = await read(context, operands);
  const label = checkedName(given ?? (await context.ask.text(t`Under which name?`, t`give a name after the VM's`)));
  if (saves.includes(label)) await context.ask.insist(t`Replace the save ${label} of ${vm.name}?`, { initial: false });
  await driver.save(vm.name, label);
  context.watcher.step(t`saved ${vm.name} as ${label}`);
  return 0;
};

export const restore: Handler<Saving> = async (context, { operands }) => {
  const [machine, state, given] = await read(context, operands);
  const { name } = machine.vm;
  if (state.saves.length === 0) throw new Failure(name, t`it has no saves`, t`make one with \`vmctl save\``);
  const choices = t`choose from: ${state.saves.join(", ")}`;
  const label = given ?? (await context.ask.pick(t`Which save?`, state.saves, choices));
  if (!state.saves.includes(label)) throw new Failure(name, t`it has no save named ${label}`, choices);
  if (given === undefined) await context.ask.insist(t`Put ${name} back as it was saved in ${label}?`);
  await askBeforeEnding(context, [[machine, state]]);
  await startBy(context, machine, state, () => machine.driver.restore(machine.spec, label, context.watcher));
  await checkUnattended(state);
  await ensureTunnels(context, name);
  context.watcher.step(t`restored ${name} to ${label}`);
  return 0;
};
