import { type Part, t } from "@paddock/cli";
import { handledBy } from "../handler.ts";

export const init = {
  summary: t`write a config by answering questions`,
  usage: ["[--overwrite]"],
  options: { overwrite: { help: t`replace the config, and keep a copy of the old one` } },
  operands: [],
} as const satisfies Part;

export const config = {
  summary: t`print an example config, check yours, or print its JSON Schema`,
  usage: ["example", "check [--json]", "schema"],
  options: { json: { help: t`print the config as vmctl understands it, without its secrets` } },
  operands: ["example", "check", "schema"],
} as const satisfies Part;

export const addmount = {
  summary: t`add a folder to the config`,
  usage: ["[options] [PATH [TARGET [BACKUP [MINUTES]]]]"],
  options: {
    vm: { value: "VM", help: t`the VM that gets it` },
    mount: { help: t`mount it at once` },
    "read-only": { help: t`let the guest only read it` },
    optional: { help: t`pass it over while it does not exist` },
    create: { help: t`make it where it does not exist` },
    "guest-local": { value: "FOLDER", repeats: true, help: t`keep this folder of it on the guest's own disk` },
    "allowed-agents": { value: "A,B", help: t`the only agents that may run in it` },
    "max-backups": { value: "N", help: t`how many snapshots to keep (default: 100)` },
    "backup-clean-method": { value: "METHOD", complete: ["thin", "tail"], help: t`thin (default) or tail` },
  },
  operands: "folder",
} as const satisfies Part;

export const removemount = {
  summary: t`unmount a folder and take it out of the config`,
  usage: ["[--vm VM] [PATH]"],
  options: { vm: { value: "VM", help: t`only in this VM` } },
  operands: "folder",
} as const satisfies Part;

export const configCommands = {
  init: handledBy(init, async () => (await import("./wizard.ts")).init),
  config: handledBy(config, async () => (await import("./show.ts")).config),
  addmount: handledBy(addmount, async () => (await import("./mount-commands.ts")).addmount),
  removemount: handledBy(removemount, async () => (await import("./mount-commands.ts")).removemount),
};
