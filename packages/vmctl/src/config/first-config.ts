import { nearPath, t } from "@paddock/cli";
import { defaultDriver, withLock } from "@paddock/machines";
import type { Context } from "../context.ts";
import { saveConfig } from "./edit.ts";
import type { Config } from "./types.ts";

export const FIRST_VM = { name: "paddock", cpu: 2, ram: "4G", disk: "20G" };

/** Writes a config with one VM and nothing else, unless there is a config. Asks nothing. */
export async function makeDefaultConfig(context: Context): Promise<Config> {
  await withLock("config", async () => {
    context.forgetConfig();
    if (await context.configIfAny()) return;
    const { name, ...sizes } = FIRST_VM;
    const settings = Object.entries({ driver: defaultDriver(), ...sizes }).map(([key, to]) => `    ${key}: ${to}\n`);
    saveConfig(context.configPath, `# ${t`See \`man 5 vmctl\`.`}\nvms:\n  ${name}:\n${settings.join("")}`);
    context.watcher.remark(t`wrote ${nearPath(context.configPath)}`);
    context.forgetConfig();
  });
  return context.config();
}
