import { count, notice } from "@paddock/cli";
import type { Fork } from "@paddock/forks";
import { runUnasked } from "@paddock/planted";
import { toText } from "@paddock/sys";
import type { Change } from "@paddock/tree";

/** Names on standard error every change that takes effect without the user running the project's code. */
export function pointOutUnasked(fork: Fork | undefined, changes: readonly Change[]): void {
  const paths = new Set(fork ? runUnasked(fork.source, changes) : []);
  if (paths.size === 0) return;
  notice(
    `${count(paths.size, "file")} that git or an agent would run by itself: ${[...paths].map(toText).join(", ")}`,
    `read ${paths.size === 1 ? "it" : "them"} before your next git command or start of an agent`,
  );
}
