import { join, relative } from "node:path";
import { allowOperands, type Call, type ExitStatus, endAs, isTerminal, t, UsageError } from "@paddock/cli";
import { type Invocation, runAttached, type Share } from "@paddock/machines";
import { isWithin } from "@paddock/sys";
import type { Context } from "../context.ts";
import type { Handler } from "../handler.ts";
import { typedFolder } from "../life/choose-mount.ts";
import { bringUp } from "../life/running.ts";
import { type Machine, stateOfMachine } from "../machine.ts";
import { withToolchains } from "../provision/launcher.ts";
import { attend, settleInterrupted } from "./attend.ts";
import type { exec as execTable, shell as shellTable, ssh as sshTable } from "./commands.ts";

export const hasTerminal = (): boolean => isTerminal(0) && isTerminal(1);

export const inGuest = ({ source, target }: Share, folder: string): string => join(target, relative(source, folder));

/** `[VM] [--] WORD...`. The first word is the VM if `--` follows it, or if a VM has that name. */
async function split(context: Context, { operands: [first], rest = [] }: Omit<Call<typeof execTable>, "options">) {
  if (first === undefined) return { name: undefined, words: rest };
  if (rest[0] === "--") return { name: first, words: rest.slice(1) };
  const isVm = (await context.config()).vms.some(({ name }) => name === first);
  return isVm ? { name: first, words: rest } : { name: undefined, words: [first, ...rest] };
}

/** Runs something in a VM, in the guest's view of the current folder where it has one. */
async function enter(
  context: Context,
  name: string | undefined,
  invoke: (machine: Machine, cwd: string) => Promise<Invocation>,
): Promise<ExitStatus> {
  const machine = await context.machine(name);
  await settleInterrupted();
  const state = await stateOfMachine(machine);
  if (state.status === "absent" || state.status === "unfinished") {
    const { name } = machine.vm;
    await context.ask.insist(t`The VM ${name} does not exist yet. Make it?`, {
      ...(!context.ask.isAgreed && { instead: t`make it with \`vmctl create ${name}\`` }),
    });
  }
  const { shares } = await bringUp(context, machine, { state });
  const here = typedFolder(".");
  const around = shares.find(({ source }) => isWithin(here, source));
  const cwd = around ? inGuest(around, here) : "";
  return endAs(await attend(shares, async () => runAttached(await invoke(machine, cwd))));
}

export const shell: Handler<typeof shellTable> = (context, { operands, rest = [] }) => {
  const words = [...operands, ...rest];
  allowOperands(words, 1);
  return enter(context, words[0], ({ vm, driver }, cwd) =>
    driver.exec(vm.name, { command: ["bash", "-l"], cwd, hasTerminal: hasTerminal() }),
  );
};

export const exec: Handler<typeof execTable> = async (context, call) => {
  const { name, words } = await split(context, call);
  if (words.length === 0) {
    words.push("bash", "-c", await context.ask.text(t`Which command?`, t`write it after --`));
  }
  return enter(context, name, ({ vm, driver }, cwd) =>
    driver.exec(vm.name, { command: withToolchains(words), cwd, hasTerminal: hasTerminal() }),
  );
};

/** The options of ssh that take a value. */
const WITH_VALUE = /^-[^BbcDEeFIiJLlmOoPpQRSWw]*[BbcDEeFIiJLlmOoPpQRSWw]$/;

export function splitSshWords(words: readonly string[]): { options: string[]; command: string[] } {
  let at = 0;
  while (/^-./.test(words[at] ?? "") && words[at] !== "--") at += WITH_VALUE.test(words[at] as string) ? 2 : 1;
  if (at > words.length) throw new UsageError(words.at(-1) as string, t`needs a value`);
  return { options: words.slice(0, at), command: words.slice(words[at] === "--" ? at + 1 : at) };
}

export const ssh: Handler<typeof sshTable> = async (context, call) => {
  const { name, words } = await split(context, call);
  const { options, command } = splitSshWords(words);
  return enter(context, name, ({ vm, driver }) => driver.ssh(vm.name, options, command));
};
