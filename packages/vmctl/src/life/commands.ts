import { type Part, t } from "@paddock/cli";
import { handledBy } from "../handler.ts";

const all = { help: t`every VM of the config` };
const adopt = { help: t`take over a machine of the same name that vmctl did not make` };

export const prepare = {
  summary: t`install what the host lacks, after asking`,
  usage: [""],
  options: {},
  operands: [],
} as const satisfies Part;

export const up = {
  summary: t`have every VM running, with its bundles, agents and tunnels`,
  usage: ["[options]"],
  options: {
    "no-prepare": { help: t`do not check the host` },
    "no-create-vms": { help: t`create and start no VM, and install no bundle` },
    "no-install-agents": { help: t`install no agent` },
    "no-service": { help: t`leave the forwarding service alone` },
    mount: { help: t`also mount every folder of the config` },
    adopt,
  },
  operands: [],
} as const satisfies Part;

export const down = {
  summary: t`stop every VM and the forwarding service`,
  usage: ["[--force]"],
  options: { force: { short: "f", help: t`do not look for running agents first` } },
  operands: [],
} as const satisfies Part;

const starting = (summary: string) =>
  ({ summary, usage: ["[--adopt] [VM | --all]"], options: { all, adopt }, operands: [] }) as const satisfies Part;

const ending = (summary: string) =>
  ({ summary, usage: ["[VM | --all]"], options: { all }, operands: [] }) as const satisfies Part;

const saving = (summary: string) =>
  ({ summary, usage: ["[VM] NAME"], options: {}, operands: [] }) as const satisfies Part;

const mounting = (summary: string) =>
  ({
    summary,
    usage: ["[--vm VM] [PATH | --all]"],
    options: { all: { help: t`every mount` }, vm: { value: "VM", help: t`only in this VM` } },
    operands: "folder",
  }) as const satisfies Part;

export type Starting = ReturnType<typeof starting>;
export type Ending = ReturnType<typeof ending>;
export type Saving = ReturnType<typeof saving>;
export type Mounting = ReturnType<typeof mounting>;

const power = () => import("./power.ts");
const saves = () => import("./saves.ts");
const mounts = () => import("./mounting.ts");

export const lifeCommands = {
  up: handledBy(up, async () => (await import("./up.ts")).up),
  down: handledBy(down, async () => (await import("./down.ts")).down),
  prepare: handledBy(prepare, async () => (await import("./prepare.ts")).prepare),
  create: handledBy(starting(t`make a VM and install its bundles`), async () => (await power()).create),
  start: handledBy(starting(t`start a VM`), async () => (await power()).start),
  stop: handledBy(ending(t`stop a VM`), async () => (await power()).stop),
  restart: handledBy(starting(t`stop a VM and start it with the present config`), async () => (await power()).restart),
  destroy: handledBy(ending(t`delete a VM and its disk, after asking`), async () => (await power()).destroy),
  save: handledBy(saving(t`keep the whole state of a VM under a name`), async () => (await saves()).save),
  restore: handledBy(saving(t`put a VM back as it was saved`), async () => (await saves()).restore),
  mount: handledBy(mounting(t`mount a folder of the config in its VM`), async () => (await mounts()).mount),
  umount: handledBy(mounting(t`take a folder out of its VM`), async () => (await mounts()).umount),
};
