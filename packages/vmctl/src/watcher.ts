import { formatSize, isTerminal, notice, showStatus, t } from "@paddock/cli";
import type { Watcher } from "@paddock/machines";

const EVERY_MS = 200;

/** Tells of slow work on standard error. Progress is for a terminal only. */
export function noticeWatcher(): Watcher {
  let next = 0;
  return {
    step: (text) => notice(text),
    remark: (text) => notice(text),
    progress(done, total) {
      const isOver = total > 0 && done >= total;
      if ((!isOver && Date.now() < next) || !isTerminal(2) || process.env.TERM === "dumb") return;
      next = Date.now() + EVERY_MS;
      if (isOver) showStatus("");
      else showStatus(total > 0 ? t`${Math.floor((100 * done) / total)}% of ${formatSize(total)}` : formatSize(done));
    },
  };
}
