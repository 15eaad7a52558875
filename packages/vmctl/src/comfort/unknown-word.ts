import { t, UsageError } from "@paddock/cli";
import { nearest, suggestion } from "@paddock/config";

/** What agsekit, or habit, calls the same thing. */
const FORMER_NAMES = new Map(
  Object.entries({
    "backup-once": "backup --once",
    "backup-repeated": "backup",
    "backup-repeated-all": "backup --all",
    "backup-repeated-mount": "backup",
    "config-example": "config example",
    "config-gen": "init",
    "create-vm": "create",
    "create-vms": "create --all",
    "destroy-vm": "destroy",
    "install-agents": "install",
    "list-bundles": "bundles",
    list: "status",
    ls: "status",
    portforward: "forward",
    "restart-vm": "restart",
    "start-vm": "start",
    "stop-vm": "stop",
    systemd: "service",
    version: "--version",
    help: "--help",
  }),
);

export function unknownWord(word: string, known: readonly string[]): UsageError {
  const meant = FORMER_NAMES.get(word) ?? nearest(word, known);
  return new UsageError(word, t`unknown command`, meant && t`did you mean \`vmctl ${meant}\`?`);
}

export const suggestVm = suggestion;
