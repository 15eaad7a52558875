import { type Part, t } from "@paddock/cli";
import { handledBy } from "../handler.ts";

const page = "vmctl-install";
const json = { help: t`print JSON` };
const proxychains = { value: "URL", help: t`download through this proxy; "" for none` };

export const install = {
  summary: t`install or update agents`,
  usage: ["[options] [AGENT[@VERSION] [VM]]", "[options] --all [VM]"],
  options: {
    all: { help: t`every agent of the config` },
    "all-vms": { help: t`in every VM, not only in those that the config names` },
    rollback: { help: t`go back to the version before` },
    proxychains,
  },
  operands: [],
  page,
} as const satisfies Part;

export const bundles = {
  summary: t`list the toolchains that a VM can be given`,
  usage: ["[--json]"],
  options: { json },
  operands: [],
  page,
} as const satisfies Part;

export const image = {
  summary: t`build the image that new machines start from, or go back to the one before`,
  usage: ["update [--proxychains URL] [VM | --all]", "rollback [VM | --all]"],
  options: { all: { help: t`for every VM` }, proxychains },
  operands: ["update", "rollback"],
  page,
} as const satisfies Part;

export const prune = {
  summary: t`remove unused images, agent versions and caches`,
  usage: ["[--dry-run] [--older-than TIME] [--json]"],
  options: {
    "dry-run": { help: t`only show what would be removed` },
    "older-than": { value: "TIME", help: t`how long a thing must have been seen unused (default: 7d)` },
    json,
  },
  operands: [],
  page,
} as const satisfies Part;

export const provisionCommands = {
  install: handledBy(install, async () => (await import("./handlers/install.ts")).install),
  bundles: handledBy(bundles, async () => (await import("./handlers/bundles.ts")).bundles),
  image: handledBy(image, async () => (await import("./handlers/image.ts")).image),
  prune: handledBy(prune, async () => (await import("./handlers/prune.ts")).prune),
};
