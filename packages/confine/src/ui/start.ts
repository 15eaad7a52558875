import { join } from "node:path";
import { type ExitStatus, isInForeground, isTerminal, notice, print } from "@paddock/cli";
import { serve } from "@paddock/ui/server";
import type { Host } from "../host.ts";

/** Serves the page until a signal ends the process. */
export async function startUi({ cwd }: Host): Promise<ExitStatus> {
  // Reading the terminal would stop a job in the background.
  const hasKeyboard = isTerminal(0) && isInForeground();
  const forAnother = `${hasKeyboard ? "press Enter" : `run \`kill -USR2 ${process.pid}\``} for a new link`;
  const newUrl = await serve({
    page: join(__dirname, "ui"),
    worker: join(__dirname, "ui-worker.cjs"),
    here: cwd,
    onReuse: () => notice("a link was opened twice", `if the first was not you, ${forAnother}, and open it now`),
  });
  const invite = () => print(`${newUrl()}\n`);
  process.on("SIGUSR2", invite);
  if (hasKeyboard) process.stdin.on("data", invite).on("error", () => {});
  notice(`open this link, which works once; ${forAnother}`);
  invite();
  return new Promise(() => {});
}
