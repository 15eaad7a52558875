import type { ChildProcess } from "node:child_process";
import { basename, dirname } from "node:path";
import { Folder, removeTree, unless } from "@paddock/sys";
import { exitOf, log } from "../programs.ts";
import type { Session } from "../session.ts";

const GRACE_MS = 5000;

/** Ends a browser with the run, and removes its profile once it has gone. Returns the way to end it sooner. */
export function keepForRun(session: Session, browser: ChildProcess, profile: string): () => void {
  // It leads a process group, which holds its helpers.
  const signal = (name: NodeJS.Signals) =>
    unless(["ESRCH", "EPERM"], () => browser.pid && process.kill(-browser.pid, name));
  let timer: NodeJS.Timeout | undefined;
  let hasEnded = false;
  const removed = exitOf(browser)
    .then(() => {
      hasEnded = true;
      clearTimeout(timer);
      signal("SIGKILL");
      Folder.with(dirname(profile), (parent) => removeTree(parent, basename(profile)));
    })
    .catch((error) => log(`browser: ${error.message}`));
  function end(): void {
    if (hasEnded || timer) return;
    browser.kill();
    timer = setTimeout(() => signal("SIGKILL"), GRACE_MS);
  }
  void removed.then(
    session.atEnd(() => {
      end();
      return removed;
    }),
  );
  return end;
}
