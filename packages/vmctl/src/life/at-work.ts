import { notice, t } from "@paddock/cli";
import type { State } from "@paddock/machines";
import type { Context } from "../context.ts";
import type { Handle } from "../machine.ts";

async function workIn(machine: Handle): Promise<string[]> {
  const { name } = machine.vm;
  const { agentsIn } = await import("./guest-look.ts");
  const running = (await agentsIn(machine).catch(() => undefined))?.running;
  if (!running) return [t`${name} does not say whether an agent runs in it`];
  return running.map(({ pid, label, cwd }) => t`${label} runs in ${name}, as process ${pid} in ${cwd}`);
}

/** Lists the agents that are at work in the machines, if any, and goes on only once the user agrees to end them. */
export async function insistOnEnding({ ask }: Context, found: readonly [Handle, State][]): Promise<void> {
  const running = found.filter(([, { isOurs, status }]) => isOurs && status === "running");
  const work = (await Promise.all(running.map(([machine]) => workIn(machine)))).flat();
  for (const line of work) notice(line);
  if (work.length > 0) await ask.insist(t`End the work there all the same?`, { initial: false });
}

/** The same on a terminal. A script has said what it wants. */
export async function askBeforeEnding(context: Context, found: readonly [Handle, State][]): Promise<void> {
  if (context.ask.isPossible && !context.ask.isAgreed) await insistOnEnding(context, found);
}
