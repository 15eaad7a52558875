import { allowOperands, Failure, notice, shellLine, t } from "@paddock/cli";
import { type Driver, defaultDriver, driverNamed, type Finding, runAttached, statusOf } from "@paddock/machines";
import { findProgram } from "@paddock/sys";
import type { Context } from "../context.ts";
import type { Handler } from "../handler.ts";
import type * as tables from "./commands.ts";
import { installLines, MANAGERS } from "./packages.ts";

export async function hostFindings(drivers: readonly Driver[]): Promise<Finding[]> {
  const distinct = new Map(drivers.map((driver) => [driver.name, driver]));
  const findings = await Promise.all(Array.from(distinct.values(), (driver) => driver.checkHost()));
  return [...new Map(findings.flat().map((finding) => [finding.problem, finding])).values()];
}

/** The command lines that would cure findings on this host. */
export function curesFor(findings: readonly Finding[]): string[][] {
  const manager = Object.entries(MANAGERS).find(([program]) => findProgram(program))?.[1];
  const packages = manager ? findings.flatMap((finding) => finding.packages?.[manager] ?? []) : [];
  return manager && packages.length > 0 ? installLines(manager, [...new Set(packages)], process.getuid?.() === 0) : [];
}

export async function runLines(lines: string[][]): Promise<void> {
  for (const argv of lines) {
    const status = statusOf(await runAttached({ argv }));
    if (status !== 0) throw new Failure(shellLine(argv), t`it ended with status ${status}`);
  }
}

/** Cures what it can of the host, after asking. Fails while a program is missing, and only tells of the rest. */
export async function prepareHost({ ask }: Context, drivers: readonly Driver[]): Promise<void> {
  let findings = await hostFindings(drivers);
  const lines = curesFor(findings);
  if (lines.length > 0) {
    for (const { problem, packages } of findings) if (packages) notice(problem);
    await ask.insist(t`Run \`${lines.map(shellLine).join(" && ")}\`?`);
    await runLines(lines);
    findings = await hostFindings(drivers);
  }
  for (const { problem, cure, packages, repair } of findings) {
    if (packages) throw new Failure("", problem, cure);
    notice(problem, cure);
    if (repair && (ask.isPossible || ask.isAgreed) && (await ask.confirm(t`Repair this?`))) await repair();
  }
}

/** Those of the config's VMs, or the one that a first VM would get. */
export async function driversInUse(context: Context): Promise<Driver[]> {
  const machines = (await context.configIfAny()) ? await context.machines(undefined, true) : [];
  return machines.length > 0 ? machines.map(({ driver }) => driver) : [await driverNamed(defaultDriver())];
}

export const prepare: Handler<typeof tables.prepare> = async (context, { operands }) => {
  allowOperands(operands, 0);
  await prepareHost(context, await driversInUse(context));
  notice(t`the host is ready`);
  return 0;
};
