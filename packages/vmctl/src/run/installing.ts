import type { Context } from "../context.ts";
import { ensureAgent, ensureBundles } from "../provision/provision.ts";
import { targetOf } from "../provision/target.ts";
import type { Surroundings } from "./start.ts";

/** Installs what a run needs and the guest lacks. True where that was the agent. */
export async function install({ watcher }: Context, { config, machine, agent, proxies, work }: Surroundings) {
  const target = targetOf(config, machine, watcher, proxies);
  const bundles = [...(proxies.proxychains ? ["proxychains"] : []), ...(work.usesTmux ? ["tmux"] : [])];
  if (bundles.length > 0) await ensureBundles(target, bundles);
  return ensureAgent(target, agent.entry.type);
}
