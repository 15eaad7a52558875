import { allowOperands, notice, report, t } from "@paddock/cli";
import { stopService } from "../forwarding/ensure.ts";
import type { Handler } from "../handler.ts";
import { type Handle, withStates } from "../machine.ts";
import type * as tables from "./commands.ts";
import { agentsIn } from "./guest-look.ts";
import { handlesFor, stopMachine } from "./stopping.ts";

async function workIn(machine: Handle): Promise<string[]> {
  const { name } = machine.vm;
  const running = (await agentsIn(machine).catch(() => undefined))?.running;
  if (!running) return [t`${name} does not say whether an agent runs in it`];
  return running.map(({ pid, label, cwd }) => t`${label} runs in ${name}, as process ${pid} in ${cwd}`);
}

export const down: Handler<typeof tables.down> = async (context, { operands, options }) => {
  allowOperands(operands, 0);
  const found = await withStates(await handlesFor(context, undefined, true));
  const own = found.filter(([, { isOurs }]) => isOurs);
  for (const [{ vm }, { isOurs }] of found) if (!isOurs) notice(t`vmctl did not make ${vm.name}, and leaves it alone`);
  const running = options.force ? [] : own.filter(([, { status }]) => status === "running");
  const work = (await Promise.all(running.map(([machine]) => workIn(machine)))).flat();
  for (const line of work) notice(line);
  if (work.length > 0) await context.ask.insist(t`Stop the VMs all the same?`, { initial: false });

  const failed = (job: Promise<void>) => job.then(() => undefined, report);
  const failures = [
    await failed(stopService(context)),
    ...(await Promise.all(own.map(([machine, state]) => failed(stopMachine(context, machine, state))))),
  ];
  return failures.some(Boolean) ? 1 : 0;
};
