import { type Part, t } from "@paddock/cli";
import { handledBy } from "../handler.ts";

const page = "vmctl-run";

export const run = {
  summary: t`run an agent in a VM, on this folder, with snapshots`,
  usage: ["[options] AGENT [ARG...]", "[options] -p PROFILE [-- ARG...]"],
  options: {
    vm: { value: "VM", help: t`the VM to run it in` },
    workdir: { value: "DIR", complete: "folder", help: t`the folder to work in (default: this one)` },
    "auto-mount": { help: t`mount the folder without asking` },
    fork: { help: t`work in a new fork, for fsdiff to review` },
    name: { short: "n", value: "NAME", help: t`make the fork PROJECT.NAME, or go back into it` },
    profile: { short: "p", value: "PROFILE", help: t`use the settings and login of a profile` },
    yolo: { help: t`turn the agent's confirmations off` },
    tmux: { help: t`run it inside tmux` },
    allow: { value: "BRIDGE", repeats: true, help: t`turn on a bridge to the host` },
    proxychains: { value: "URL", help: t`go through this proxy, or through none` },
    "disable-backups": { help: t`take no snapshots` },
    "skip-default-args": { help: t`leave out the config's default-args` },
    "no-guard": { help: t`skip the command guard` },
  },
  operands: "command",
  page,
} as const satisfies Part;

export const shell = {
  summary: t`open a shell in a VM`,
  usage: ["[VM]"],
  options: {},
  operands: "command",
  page,
} as const satisfies Part;

export const exec = { ...shell, summary: t`run a command in a VM`, usage: ["[VM] -- COMMAND [ARG...]"] } as const;

export const ssh = {
  ...shell,
  summary: t`run ssh to a VM`,
  usage: ["[VM] [-- SSH_ARG...]", "VM [SSH_ARG...]"],
} as const;

export const backup = {
  summary: t`take snapshots of mounts until interrupted`,
  usage: ["[--once | --skip-first] [PATH | --all]"],
  options: {
    all: { help: t`every mount of the config` },
    once: { help: t`take one snapshot, and end` },
    "skip-first": { help: t`wait one interval before the first snapshot` },
  },
  operands: "folder",
  page,
} as const satisfies Part;

export const accept = {
  summary: t`put back what was set aside after a run`,
  usage: ["NAME"],
  options: {},
  operands: [],
  page,
} as const satisfies Part;

export const hooks = {
  summary: t`approve or try the prepare hooks`,
  usage: ["trust", "try NAME [AGENT]", "check FILE"],
  options: {},
  operands: ["trust", "try", "check"],
  page,
} as const satisfies Part;

export const runCommands = {
  run: handledBy(run, async () => (await import("./run.ts")).run),
  shell: handledBy(shell, async () => (await import("./enter.ts")).shell),
  exec: handledBy(exec, async () => (await import("./enter.ts")).exec),
  ssh: handledBy(ssh, async () => (await import("./enter.ts")).ssh),
  backup: handledBy(backup, async () => (await import("./backup.ts")).backup),
  accept: handledBy(accept, async () => (await import("./attend.ts")).acceptNamed),
  hooks: handledBy(hooks, async () => (await import("./hooks.ts")).hooks),
};
