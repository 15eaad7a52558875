// What other subcommands ask of port forwarding. Each is quick and silent when there is nothing to do.
import { t } from "@paddock/cli";
import type { Finding } from "@paddock/machines";
import type { Config } from "../config/types.ts";
import type { Context } from "../context.ts";
import { withStates } from "../machine.ts";
import { describeTunnel } from "./shown.ts";
import { readPublished, tunnelStates } from "./state.ts";

const control = () => import("./service/control.ts");

export function tellFailures({ watcher }: Context, config: Config): void {
  for (const tunnel of tunnelStates(config)) if (tunnel.state === "failed") watcher.remark(describeTunnel(tunnel));
}

async function bringUpTunnels(context: Context, mayInstall: boolean, vm?: string): Promise<void> {
  const config = await context.config();
  const isMeant = (tunnel: { vm: string }) => vm === undefined || tunnel.vm === vm;
  const wanted = tunnelStates(config).filter(isMeant);
  const published = readPublished(config.path);
  const isCurrent = wanted.length === (published?.tunnels.filter(isMeant).length ?? 0);
  if (isCurrent && wanted.every(({ state }) => state === "open")) return;
  const { install, manager, settle, start } = await control();
  if (!published) {
    context.watcher.step(t`starting port forwarding`);
    await (mayInstall && (await manager.isThere()) ? install(config.path, false) : start(config.path));
  }
  await settle(config.path);
  tellFailures(context, config);
}

/** Has the config's tunnels open. The service is installed for that, where there is a service manager. */
export const ensureService = (context: Context): Promise<void> => bringUpTunnels(context, true);

/** Has one running VM's tunnels open, and installs nothing. */
export const ensureTunnels = (context: Context, vm: string): Promise<void> => bringUpTunnels(context, false, vm);

export const stopService = async ({ configPath }: Context): Promise<void> => (await control()).stop(configPath);

export async function checkForwarding(context: Context): Promise<Finding[]> {
  const config = await context.configIfAny();
  const tunnels = config ? tunnelStates(config) : [];
  if (tunnels.length === 0) return [];
  if (readPublished(context.configPath)) {
    const cure = t`free the port, or change the rule; it is tried again by itself`;
    return tunnels.filter(({ state }) => state === "failed").map((one) => ({ problem: describeTunnel(one), cure }));
  }
  const machines = (await context.machines(undefined, true)).filter(({ vm }) => vm.portForwarding.length > 0);
  if (!(await withStates(machines)).some(([, { status }]) => status === "running")) return [];
  const problem = t`a running VM has port-forwarding rules, and nothing forwards them`;
  return [{ problem, cure: t`run \`vmctl up\``, repair: () => ensureService(context) }];
}
