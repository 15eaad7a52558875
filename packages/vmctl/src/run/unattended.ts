import { type State, takeNotedChanges } from "@paddock/machines";

/** Sets aside what a guest has planted in its shares since the last command that attended them. */
export async function checkUnattended({ shares }: Pick<State, "shares">): Promise<void> {
  for (const { source } of shares) {
    const changed = takeNotedChanges(source);
    if (changed.length > 0) await (await import("./attend.ts")).settleChanged(source, changed);
  }
}
