import { allowOperands, type Call, Failure, notice, t } from "@paddock/cli";
import { readRecord } from "@paddock/machines";
import type { Context } from "../context.ts";
import type { Handler } from "../handler.ts";
import { chooseMounts, typedFolder } from "../life/choose-mount.ts";
import { mountNow, unmountNow } from "../life/mounting.ts";
import { hasSource } from "../life/shares.ts";
import type * as tables from "./commands.ts";
import { addMount, planAddition, planRemoval, removeMount } from "./edit.ts";
import type { MountEntry } from "./schema.ts";
import type { Mount } from "./types.ts";

function describe(mount: Mount): void {
  const { source, target, vm, backup, interval, maxBackups, backupCleanMethod, allowedAgents, guestLocal } = mount;
  notice(
    mount.isReadOnly ? t`${source}, read-only at ${target} in ${vm}` : t`${source}, at ${target} in ${vm}`,
    t`snapshots in ${backup}, every ${interval} min; ${maxBackups} are kept (${backupCleanMethod})`,
    ...(allowedAgents ? [t`allowed agents: ${allowedAgents.join(", ")}`] : []),
    ...(guestLocal.length > 0 ? [t`on the guest's own disk: ${guestLocal.join(", ")}`] : []),
  );
}

const asNumber = (typed: string | undefined) => (String(Number(typed)) === typed ? Number(typed) : typed);

async function entryFor(context: Context, { operands, options }: Call<typeof tables.addmount>): Promise<MountEntry> {
  const { ask } = context;
  const [path, target, backup, interval] = operands;
  const isGuided = path === undefined && ask.isPossible && !ask.isAgreed;
  const agents = (await context.config()).agents.map(({ name }) => name);
  const source = isGuided ? await ask.text(t`Which folder?`, t`name its folder`, { fallback: process.cwd() }) : path;
  const vm = await context.vm(options.vm);
  const picked =
    isGuided && agents.length > 1 && !options["allowed-agents"]
      ? await ask.pickMany(t`Which agents may run there? Choose none to allow all.`, agents, "--allowed-agents")
      : [];
  const entry = {
    source: typedFolder(source ?? "."),
    vm: vm.name,
    target,
    backup: backup && typedFolder(backup),
    interval: asNumber(interval),
    max_backups: asNumber(options["max-backups"]),
    backup_clean_method: options["backup-clean-method"],
    allowed_agents: options["allowed-agents"] ?? (picked.length > 0 && picked),
    read_only: options["read-only"],
    optional: options.optional,
    create: options.create,
    guest_local: options["guest-local"].length > 0 && options["guest-local"],
  };
  return Object.fromEntries(
    Object.entries(entry).filter(([, value]) => value !== undefined && value !== false),
  ) as MountEntry;
}

export const addmount: Handler<typeof tables.addmount> = async (context, call) => {
  allowOperands(call.operands, 4);
  const { ask } = context;
  const entry = await entryFor(context, call);
  const planned = planAddition(context.configPath, entry).mount;
  hasSource(planned);
  const isMade = readRecord(planned.vm)?.isFinished;
  if (call.options.mount && !isMade) {
    throw new Failure(planned.vm, t`the VM does not exist yet`, t`make it with \`vmctl create ${planned.vm}\``);
  }
  describe(planned);
  await ask.insist(t`Add this mount?`);
  const mount = await addMount(context, entry);
  const isOffered = isMade && ask.isPossible && !ask.isAgreed;
  if (call.options.mount || (isOffered && (await ask.confirm(t`Mount it now?`)))) await mountNow(context, mount);
  return 0;
};

export const removemount: Handler<typeof tables.removemount> = async (context, { operands, options }) => {
  allowOperands(operands, 1);
  const [mount] = (await chooseMounts(context, { path: operands[0], vm: options.vm })) as [Mount];
  planRemoval(context.configPath, mount);
  describe(mount);
  await context.ask.insist(t`Remove this mount? The folder and its snapshots stay.`);
  await unmountNow(context, mount);
  await removeMount(context, mount);
  return 0;
};
