import { type Part, t } from "@paddock/cli";
import { handledBy } from "../handler.ts";

const page = "vmctl-forward";

export const forward = {
  summary: t`keep the config's ports forwarded, until interrupted`,
  usage: [""],
  options: {},
  operands: [],
  page,
} as const satisfies Part;

export const service = {
  summary: t`forward the ports in the background`,
  usage: ["install [--prune]", "uninstall | start | stop | restart", "status [--json]"],
  options: {
    prune: { help: t`with install: also run \`vmctl prune\` every day` },
    json: { help: t`with status: print JSON` },
  },
  operands: ["install", "uninstall", "start", "stop", "restart", "status"],
  page,
} as const satisfies Part;

export const forwardingCommands = {
  forward: handledBy(forward, async () => (await import("./forward.ts")).forward),
  service: handledBy(service, async () => (await import("./service/command.ts")).service),
};
