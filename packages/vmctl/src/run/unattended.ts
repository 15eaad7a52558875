import { existsSync } from "node:fs";
import { hasChanges, listOf, type State } from "@paddock/machines";
import { resolveLinks, userPath } from "@paddock/sys";

/** Shared with confine, so that runs of both in one folder are checked together. */
export const sharedState = (): string => resolveLinks(userPath("STATE", "confine")).path;

/** Holds a line of JSON for each time that something was set aside with nobody there to tell. */
export const newsOf = (source: string): string => listOf(source, ".news");

/** Sets aside what a guest has planted in its shares since the last command that attended them. */
export async function checkUnattended({ shares }: Pick<State, "shares">): Promise<void> {
  for (const { source } of shares) {
    if (hasChanges(source) || existsSync(newsOf(source))) await (await import("./attend.ts")).settleUnattended(source);
  }
}
