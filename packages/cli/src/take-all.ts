import { report } from "./run.ts";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** Takes each step, even after one has failed by throwing or by returning false. False where any did. */
export async function takeAll(steps: readonly (() => unknown)[]): Promise<boolean> {
  // One Ctrl-C too many, meant for the command, must not leave a hook armed.
  const ignore = () => {};
  for (const signal of ENDING_SIGNALS) process.on(signal, ignore);
  const results: boolean[] = [];
  for (const step of steps) {
    try {
      results.push((await step()) !== false);
    } catch (error) {
      results.push(!report(error));
    }
  }
  for (const signal of ENDING_SIGNALS) process.off(signal, ignore);
  return !results.includes(false);
}
