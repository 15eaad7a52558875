import { allowOperands, columns, formatAge, print, printable, t, toJson } from "@paddock/cli";
import { allRecords } from "@paddock/machines";
import { describeState } from "../forwarding/shown.ts";
import type { Handler } from "../handler.ts";
import { RESOURCES, showResource } from "../life/resources.ts";
import type * as tables from "./commands.ts";
import { type MountReport, survey, type VmReport } from "./survey.ts";

const stateWord = (state: VmReport["state"] | MountReport["state"]): string =>
  ({
    running: t`running`,
    stopped: t`stopped`,
    absent: t`not created`,
    unfinished: t`not finished`,
    foreign: t`not vmctl's`,
    unknown: t`unknown`,
    mounted: t`mounted`,
    unmounted: t`not mounted`,
    changed: t`mounted, but not as the config has it`,
    unlisted: t`mounted, but not in the config`,
  })[state];

const resourcesLine = ({ configured, real }: VmReport["resources"]): string =>
  RESOURCES.map((kind) => {
    const amount = real[kind];
    const [wants, has] = [
      showResource(kind, configured[kind]),
      amount === undefined ? "-" : showResource(kind, amount),
    ];
    return wants === has ? `${kind} ${has}` : t`${kind} ${has} (config: ${wants})`;
  }).join(", ");

function mountLine({ source, target, isReadOnly, state, backup, lastSnapshot }: MountReport): string {
  const age = lastSnapshot && formatAge(Date.now() - Date.parse(lastSnapshot.time));
  const snapshot = age ? t`last snapshot ${age} ago` : backup && t`no snapshot`;
  return `${source} -> ${target}: ${[stateWord(state), isReadOnly && t`read-only`, snapshot].filter(Boolean).join("; ")}`;
}

function describe({ name, driver, state, resources, saves, mounts, tunnels, agents, problem }: VmReport): string {
  const list = (label: string, items: string[] = []) => (items.length > 0 ? [[label, items.join(", ")]] : []);
  const rows = [
    [t`resources`, resourcesLine(resources)],
    ...list(t`saves`, saves),
    ...mounts.map((mount) => [t`mount`, mountLine(mount)]),
    ...tunnels.map((tunnel) => [t`tunnel`, `${tunnel.rule}: ${describeState(tunnel)}`]),
    ...list(t`agents`, agents.configured),
    ...list(
      t`installed`,
      agents.installed?.map(({ type, version }) => `${type} ${version}`),
    ),
    ...(agents.running ?? []).map(({ label, pid, cwd }) => [t`at work`, t`${label}, process ${pid}, in ${cwd}`]),
    ...(problem ? [[t`problem`, problem]] : []),
  ];
  return `${name} (${driver}): ${stateWord(state)}\n${columns(rows.map((row) => ["", ...row]))}`;
}

export const status: Handler<typeof tables.status> = async (context, { operands, options }) => {
  allowOperands(operands, 1);
  const config = await context.config();
  const vms = await survey(config, await context.machines(operands[0], operands.length === 0));
  const names = operands.length > 0 ? [] : allRecords().map(({ name }) => name);
  const others = names.filter((name) => !vms.some((vm) => vm.name === name));
  const head = [
    t`config: ${config.path}`,
    ...(others.length > 0 ? [t`VMs that are not in it: ${others.join(", ")}`] : []),
  ];
  if (options.json) print(toJson({ config: config.path, vms, others }));
  else print([`${head.map(printable).join("\n")}\n`, ...vms.map(describe)].join("\n"));
  return 0;
};
