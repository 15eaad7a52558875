import { allowOperands, notice, print, printable, report, t, toJson } from "@paddock/cli";
import type { Finding } from "@paddock/machines";
import type { Handler } from "../handler.ts";
import type * as tables from "./commands.ts";
import { findAll } from "./findings.ts";

const show = ({ problem, cure }: Finding): void =>
  print(`${[problem, ...cure.split("\n")].map(printable).join("\n  ")}\n`);

export const doctor: Handler<typeof tables.doctor> = async (context, { operands, options }) => {
  allowOperands(operands, 0);
  const { ask } = context;
  let findings = await findAll(context);
  if (options.json) {
    print(toJson(findings.map(({ problem, cure, repair }) => ({ problem, cure, isRepairable: Boolean(repair) }))));
    return findings.length > 0 ? 1 : 0;
  }

  const mayRepair = ask.isPossible || ask.isAgreed;
  const tried: string[] = [];
  for (const finding of findings) {
    show(finding);
    if (!(finding.repair && mayRepair && (await ask.confirm(t`Repair this?`)))) continue;
    tried.push(finding.problem);
    await finding.repair().catch(report);
  }
  if (tried.length > 0) {
    const known = findings.map(({ problem }) => problem);
    findings = await findAll(context);
    for (const problem of tried) {
      notice(findings.some((left) => left.problem === problem) ? t`not repaired: ${problem}` : t`repaired: ${problem}`);
    }
    for (const finding of findings) if (!known.includes(finding.problem)) show(finding);
  } else if (findings.length === 0) print(`${t`Nothing is wrong.`}\n`);
  else if (!mayRepair && findings.some(({ repair }) => repair)) notice(t`\`vmctl doctor -y\` repairs what it can`);
  return findings.length > 0 ? 1 : 0;
};
