import { chmodSync, statSync } from "node:fs";
import { checkBridges, readAllowed } from "@paddock/bridges";
import { nearPath, t } from "@paddock/cli";
import type { Finding } from "@paddock/machines";
import { checkBundles } from "../config/show.ts";
import type { Config } from "../config/types.ts";
import type { Context } from "../context.ts";
import { checkForwarding } from "../forwarding/ensure.ts";
import { curesFor, driversInUse, hostFindings, runLines } from "../life/prepare.ts";
import { hasSource } from "../life/shares.ts";
import { findingOf, machineFindings } from "./machine-findings.ts";
import { statesOrErrors } from "./survey.ts";

type Check = () => Finding[] | Promise<Finding[]>;

/** A check that fails is a finding itself, and keeps no other from running. */
async function runAll(checks: Check[]): Promise<Finding[]> {
  const results = checks.map(async (check) => check());
  return (await Promise.all(results.map((result) => result.catch((error) => [findingOf(error)])))).flat();
}

const passes =
  (expectation: () => unknown): Check =>
  () => {
    expectation();
    return [];
  };

async function ofHost(context: Context): Promise<Finding[]> {
  return (await hostFindings(await driversInUse(context))).map((finding) => {
    const lines = curesFor([finding]);
    return lines.length > 0 ? { ...finding, repair: () => runLines(lines) } : finding;
  });
}

function ofConfigFile({ path, agents }: Config): Finding[] {
  const holdsVariables = agents.some(({ env }) => Object.keys(env).length > 0);
  if (!(statSync(path).mode & (holdsVariables ? 0o066 : 0o002))) return [];
  const problem = t`${nearPath(path)}: other users can read its variables or change it`;
  return [{ problem, cure: t`give it the mode 600`, repair: async () => chmodSync(path, 0o600) }];
}

async function ofMachines(context: Context): Promise<Finding[]> {
  const found = await statesOrErrors(await context.machines(undefined, true));
  return runAll(
    found.map(
      ([machine, state]) =>
        () =>
          state instanceof Error ? [findingOf(state)] : machineFindings(context, machine, state),
    ),
  );
}

async function ofBridges(config: Config): Promise<Finding[]> {
  const distinct = new Map([config, ...config.agents].map((one) => [JSON.stringify([one.allow, one.bridges]), one]));
  const checks = await Promise.all(
    Array.from(distinct.values(), ({ allow, bridges }) =>
      checkBridges({ settings: bridges }, readAllowed(allow, bridges)),
    ),
  );
  const failed = checks.flat().filter(({ verdict }) => verdict === "FAILED");
  return failed.map(({ name, detail }) => ({ problem: t`the bridge ${name} does not work`, cure: detail }));
}

export async function findAll(context: Context): Promise<Finding[]> {
  let config: Config | undefined;
  try {
    config = await context.configIfAny();
  } catch (error) {
    return [findingOf(error, t`correct it in an editor`)];
  }
  if (!config) return runAll([() => ofHost(context)]);
  const findings = await runAll([
    () => ofHost(context),
    () => ofConfigFile(config),
    passes(() => checkBundles(config)),
    ...config.mounts.map((mount) => passes(() => hasSource(mount))),
    () => ofMachines(context),
    () => checkForwarding(context),
    () => ofBridges(config),
  ]);
  return [...new Map(findings.map((finding) => [finding.problem, finding])).values()];
}
