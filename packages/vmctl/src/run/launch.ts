import { join } from "node:path";
import { type Ending, shellLine, withBlockingStreams } from "@paddock/cli";
import { type Invocation, runAttached, runInGuest, type Share } from "@paddock/machines";
import type { Machine } from "../machine.ts";
import { hasTerminal } from "./enter.ts";
import { enterScript, type GuestLaunch, pidFileOf, runScript, setUpScript } from "./launch-script.ts";
import { adoptingOrphans, endRun } from "./leftovers.ts";

/** What fits among the variables costs no guest command of its own. */
const MOST_INLINE = 48 * 1024;

const RUN = 'set -- "$VMCTL_SCRIPT" "$@"; unset VMCTL_SCRIPT; eval "shift; $1"';

export interface Workspace {
  share: Share;
  /** On the host. */
  folder: string;
  usesTmux: boolean;
}

/** Runs a launch's command on this process's streams. */
export async function launch({ vm, driver }: Machine, given: GuestLaunch, work: Workspace): Promise<Ending> {
  const files = new Map(given.files);
  if (work.usesTmux) files.set(join(given.folder, "start"), `exec ${shellLine(given.command)}\n`);
  const setUp = setUpScript({ ...given, files });
  const isInline = Buffer.byteLength(setUp) <= MOST_INLINE;
  if (!isInline) await runInGuest(driver, vm.name, { command: ["sh", "-s"] }, { input: setUp });
  const how = { usesTmux: work.usesTmux, hasTerminal: hasTerminal() };
  const script = [enterScript(work.share, work.folder), isInline ? setUp : "", runScript(given, how)];
  const invocation = await driver.exec(vm.name, {
    command: adoptingOrphans(["sh", "-c", RUN, "vmctl", ...given.command]),
    env: { ...given.env, VMCTL_SCRIPT: script.join("\n") },
    hasTerminal: how.hasTerminal,
  });
  const settle: Invocation["settle"] = async (ending, signal, wasInterrupted) => {
    const isOver = (await invocation.settle?.(ending, signal, wasInterrupted)) ?? true;
    // An agent may ignore the signal, or take its time. A guest that cannot be reached is the caller's news.
    if (!isOver || wasInterrupted) {
      await runInGuest(driver, vm.name, { command: endRun(pidFileOf(given)) }, { timeout: 30_000 }).catch(() => {});
    }
    return isOver;
  };
  return withBlockingStreams(() => runAttached({ ...invocation, settle }));
}
