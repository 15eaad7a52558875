import { join } from "node:path";
import { type Ending, withBlockingStreams } from "@paddock/cli";
import { runAttached, runInGuest, type Share, shellLine } from "@paddock/machines";
import type { Machine } from "../machine.ts";
import { hasTerminal } from "./enter.ts";
import { enterScript, type GuestLaunch, runScript, setUpScript } from "./launch-script.ts";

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
  const script = [enterScript(work.share, work.folder), isInline ? setUp : "", runScript(given, work.usesTmux)];
  const invocation = await driver.exec(vm.name, {
    command: ["sh", "-c", RUN, "vmctl", ...given.command],
    env: { ...given.env, VMCTL_SCRIPT: script.join("\n") },
    hasTerminal: hasTerminal(),
  });
  return withBlockingStreams(() => runAttached(invocation));
}
