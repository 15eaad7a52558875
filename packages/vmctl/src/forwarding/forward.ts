import { allowOperands, Failure, nearPath, notice, t } from "@paddock/cli";
import type { Handler } from "../handler.ts";
import type * as tables from "./commands.ts";
import { Forwarder } from "./forwarder.ts";
import { rulesOf } from "./rules.ts";
import { becomeForwarder, readPublished } from "./state.ts";

const LOOK_MS = 1000;

export const forward: Handler<typeof tables.forward> = async (context, { operands }) => {
  allowOperands(operands, 0);
  const config = await context.config();
  let [isAsked, isOver, wake] = [false, false, () => {}];
  // Set before the process number is published, since this signal would otherwise end the process.
  process.on("SIGUSR2", () => {
    isAsked = true;
    wake();
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      isOver = true;
      wake();
    });
  }
  if (!(await becomeForwarder(config.path))) {
    const problem = t`process ${readPublished(config.path)?.pid ?? "?"} forwards its ports already`;
    throw new Failure(
      nearPath(config.path),
      problem,
      t`see \`vmctl service status\`, or end it with \`vmctl service stop\``,
    );
  }
  // The folder that it was started in must be free to be unmounted.
  process.chdir("/");
  if (rulesOf(config).size === 0) notice(t`the config has no port-forwarding rules yet`);
  const forwarder = new Forwarder(config);
  while (!isOver) {
    const wasAsked = isAsked;
    isAsked = false;
    await forwarder.look(wasAsked);
    if (isAsked || isOver) continue;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, LOOK_MS);
      wake = () => resolve(clearTimeout(timer));
    });
  }
  forwarder.close();
  return 0;
};
