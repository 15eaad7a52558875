import { nearPath, t } from "@paddock/cli";
import { defaultDriver, withLock } from "@paddock/machines";
import { stringify } from "yaml";
import type { Context } from "../context.ts";
import { saveConfig } from "./edit.ts";
import type { Config } from "./types.ts";

export const FIRST_VM = { name: "paddock", cpu: 2, ram: "4G", disk: "20G" };

export function defaultSettings(): Record<string, unknown> {
  const { name, ...sizes } = FIRST_VM;
  return { vms: { [name]: { driver: defaultDriver(), ...sizes } } };
}

export const configText = (settings: Record<string, unknown>): string =>
  `# ${t`\`man 5 vmctl\` has every key.`}\n${stringify(settings, { lineWidth: 0 })}`;

/** Writes a config with one VM and nothing else, unless there is a config. Asks nothing. */
export async function makeDefaultConfig(context: Context): Promise<Config> {
  await withLock("config", async () => {
    context.forgetConfig();
    if (await context.configIfAny()) return;
    saveConfig(context.configPath, configText(defaultSettings()));
    context.watcher.remark(t`wrote ${nearPath(context.configPath)}`);
    context.forgetConfig();
  });
  return context.config();
}
