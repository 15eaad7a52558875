import { allowOperands, formatAge, parseDuration, print, printable, report, t, toJson } from "@paddock/cli";
import { allRecords, driverNamed } from "@paddock/machines";
import type { Config } from "../../config/types.ts";
import type { Handler } from "../../handler.ts";
import { machineOf } from "../../machine.ts";
import type { prune as table } from "../commands.ts";
import { readImages } from "../images.ts";
import { cacheSurvey } from "../prune/caches.ts";
import { imageSurvey } from "../prune/old-images.ts";
import { sweepAll, type Verdict } from "../prune/sweep.ts";
import type { Survey } from "../prune/unused.ts";
import { versionSurvey } from "../prune/versions.ts";

/** Of each driver that is in use and can work here. A machine that is stopped stays so. */
async function machineSurveys(config: Config | undefined): Promise<Survey[]> {
  const records = allRecords();
  const configured = config ? await Promise.all(config.vms.map((vm) => machineOf(config, vm))) : [];
  const names = new Set([
    ...records.map(({ driver }) => driver),
    ...configured.map(({ driver }) => driver.name),
    ...readImages().published.map(({ current }) => current.driver),
  ]);
  const surveys: Survey[] = [];
  for (const name of names) {
    const driver = await driverNamed(name, { keysFolder: config?.global.sshKeysFolder });
    const machines = records.filter((record) => record.driver === name).map((record) => record.name);
    if (machines.length === 0 && (await driver.checkHost()).length > 0) continue;
    surveys.push(imageSurvey(driver, config));
    for (const [machine, { status }] of await driver.states(machines)) {
      if (status === "running") surveys.push(versionSurvey(driver, machine));
    }
  }
  return surveys;
}

function line({ kind, place, name, state, unusedSince }: Verdict): string {
  const what = {
    image: t`the image ${name} of ${place}`,
    agent: t`${name} in ${place}`,
    cache: t`the caches of ${name}`,
  }[kind];
  if (state === "waiting") return t`kept, unused for only ${formatAge(Date.now() - unusedSince)}: ${what}`;
  return state === "due" ? t`would remove: ${what}` : t`removed: ${what}`;
}

export const prune: Handler<typeof table> = async (context, { operands, options }) => {
  allowOperands(operands, 0);
  const grace = parseDuration("--older-than", options["older-than"] ?? "7d");
  const verdicts: Verdict[] = [];
  let status = 0;
  function onError(error: unknown): [] {
    report(error);
    status = 1;
    return [];
  }
  function onVerdict(verdict: Verdict): void {
    verdicts.push(verdict);
    if (!options.json) print(`${printable(line(verdict))}\n`);
  }
  const surveys = await machineSurveys(await context.configIfAny()).catch(onError);
  await sweepAll([cacheSurvey, ...surveys], { grace, isDryRun: options["dry-run"], onVerdict, onError });
  if (options.json) print(toJson(verdicts.map((one) => ({ ...one, unusedSince: new Date(one.unusedSince) }))));
  return status;
};
