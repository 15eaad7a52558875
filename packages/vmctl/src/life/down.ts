import { allowOperands, notice, report, t } from "@paddock/cli";
import { stopService } from "../forwarding/ensure.ts";
import type { Handler } from "../handler.ts";
import { withStates } from "../machine.ts";
import { insistOnEnding } from "./at-work.ts";
import type * as tables from "./commands.ts";
import { handlesFor, stopMachine } from "./stopping.ts";

export const down: Handler<typeof tables.down> = async (context, { operands, options }) => {
  allowOperands(operands, 0);
  const found = await withStates(await handlesFor(context, undefined, true));
  const own = found.filter(([, { isOurs }]) => isOurs);
  for (const [{ vm }, { isOurs }] of found) if (!isOurs) notice(t`vmctl did not make ${vm.name}, and leaves it alone`);
  if (!options.force) await insistOnEnding(context, own);

  const failed = (job: Promise<void>) => job.then(() => undefined, report);
  const failures = [
    await failed(stopService(context)),
    ...(await Promise.all(own.map(([machine, state]) => failed(stopMachine(context, machine, state))))),
  ];
  return failures.some(Boolean) ? 1 : 0;
};
