import { expect } from "vitest";

/** Kills a call of a driver, and all that it has started, once its trace has matched `moment`. */
export async function killAt(driver, moment: RegExp, method: string, ...args): Promise<void> {
  const call = driver.call(method, args, { reject: false, detached: true, env: { TRACE: "1" } });
  let trace = "";
  call.stderr.on("data", function watch(chunk) {
    trace += chunk;
    if (!moment.test(trace)) return;
    call.stderr.off("data", watch);
    process.kill(-call.pid, "SIGKILL");
  });
  expect((await call).signal).toBe("SIGKILL");
}
