import { allowOperands, columns, Failure, notice, print, printable, t, toJson, UsageError } from "@paddock/cli";
import type { Context } from "../../context.ts";
import type { Handler } from "../../handler.ts";
import * as tables from "../commands.ts";
import { tellFailures } from "../ensure.ts";
import { describeState } from "../shown.ts";
import { readPublished } from "../state.ts";
import { install, isInstalled, lastLines, manager, settle, start, stop, uninstall } from "./control.ts";
import { jobFor } from "./job.ts";

/** It works with a broken config too, since that is when it is needed. */
async function showStatus({ configPath }: Context, asJson: boolean): Promise<void> {
  const job = jobFor("forward", configPath);
  const unit = isInstalled(job) ? manager.pathOf(job) : null;
  const prunes = isInstalled(jobFor("prune", configPath));
  const { pid = null, tunnels = [], configProblem = null } = readPublished(configPath) ?? {};
  if (asJson) return print(toJson({ config: configPath, unit, prunes, pid, configProblem, tunnels }));
  const lines = [
    unit ? t`installed as ${unit}` : t`not installed`,
    ...(prunes ? [t`prunes every day`] : []),
    pid ? t`running as process ${pid}` : t`not running`,
    ...(configProblem ? [configProblem, t`the earlier rules stay in force`] : []),
  ];
  print(lines.map((line) => `${printable(line)}\n`).join(""));
  if (tunnels.length > 0) print(`\n${columns(tunnels.map((one) => [one.vm, one.rule, describeState(one)]))}`);
  const log = await lastLines(job);
  if (log.length > 0) print(`\n${log.map(printable).join("\n")}\n`);
}

async function installAsked({ configPath }: Context, withPruning: boolean): Promise<void> {
  if (!(await manager.isThere())) {
    const nextStep = t`\`vmctl service start\` forwards the ports without one, until the host restarts`;
    throw new Failure(manager.name, t`no service manager runs for this user`, nextStep);
  }
  await install(configPath, withPruning);
  notice(t`installed as ${manager.pathOf(jobFor("forward", configPath))}`);
}

export const service: Handler<typeof tables.service> = async (context, { operands, options }) => {
  allowOperands(operands, 1);
  const words = tables.service.operands;
  const choose = t`choose from: ${words.join(", ")}`;
  const word = operands[0] ?? (await context.ask.pick(t`What is to be done with the service?`, words, choose));
  if (!words.some((known) => known === word)) throw new UsageError(word, t`is not known here`, choose);
  if (options.prune && word !== "install") throw new UsageError("--prune", t`does not go with ${word}`);
  if (options.json && word !== "status") throw new UsageError("--json", t`does not go with ${word}`);
  const { configPath } = context;
  if (word === "status") await showStatus(context, options.json);
  else if (word === "stop") await stop(configPath);
  else if (word === "uninstall") await uninstall(configPath);
  else {
    // Read first, so that a mistake in it does not cost the tunnels that are open.
    const config = await context.config();
    if (word === "restart") await stop(configPath);
    await (word === "install" ? installAsked(context, options.prune) : start(configPath));
    await settle(configPath);
    tellFailures(context, config);
  }
  return 0;
};
