import { type Part, t } from "@paddock/cli";
import { handledBy } from "../handler.ts";

export const status = {
  summary: t`show each VM with its mounts, tunnels and agents`,
  usage: ["[--json] [VM]"],
  options: { json: { help: t`print JSON` } },
  operands: [],
} as const satisfies Part;

export const doctor = {
  summary: t`find what is wrong, and repair it after asking`,
  usage: ["[--json]"],
  options: { json: { help: t`print the findings as JSON, and repair nothing` } },
  operands: [],
} as const satisfies Part;

export const healthCommands = {
  status: handledBy(status, async () => (await import("./status.ts")).status),
  doctor: handledBy(doctor, async () => (await import("./doctor.ts")).doctor),
};
