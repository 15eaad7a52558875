import { join } from "node:path";
import { guardSwitch, ownsVariable, profileVariables, startOf } from "@paddock/agents";
import { readAllowed } from "@paddock/bridges";
import { type Call, type Ending, notice, t } from "@paddock/cli";
import { GUEST_HOME } from "@paddock/machines";
import { uniqueName } from "@paddock/sys";
import type { Config, Proxies } from "../config/types.ts";
import type { Machine } from "../machine.ts";
import { agentCommand, GUEST_NODE } from "../provision/launcher.ts";
import type { ChosenAgent } from "./chosen-agent.ts";
import type { run as table } from "./commands.ts";
import { withDefaults } from "./default-args.ts";
import { withBridges } from "./guest-bridges.ts";
import { launch, type Workspace } from "./launch.ts";
import type { GuestLaunch } from "./launch-script.ts";

export type Options = Call<typeof table>["options"];

export const profileTarget = (name: string): string => `${GUEST_HOME}/.profiles/${name}`;

/** How an agent starts in a guest, before bridges and proxies add to it. */
export function planStart({ entry, recipe, profile }: ChosenAgent, args: string[], options: Options): GuestLaunch {
  const folder = `/tmp/vmctl-${uniqueName()}`;
  const command = [
    recipe.program,
    ...withDefaults(recipe, options["skip-default-args"] ? [] : entry.defaultArgs, args),
  ];
  const guard = options["no-guard"] ? undefined : entry.guard;
  const keys = Object.fromEntries(Object.entries(process.env).filter(([name]) => ownsVariable(recipe, name)));
  const env = { ...keys, ...entry.env };
  const wired = guard?.length ? guardSwitch(recipe, { guard, node: GUEST_NODE, folder, command, env }) : undefined;
  if (guard?.length && !wired) notice(t`${recipe.name} has no hook for the command guard`);
  const start = startOf(recipe, command, { isYolo: options.yolo, switches: wired ? [wired] : [], folder });
  return {
    folder,
    files: new Map(Object.entries(start.files).map(([name, contents]) => [join(folder, name), contents])),
    links: new Map(),
    env: {
      ...(keys as Record<string, string>),
      ...start.env,
      ...(profile && profileVariables(recipe, profileTarget(profile.name))),
      ...entry.env,
      // Without its settings, the agent would start with no guard.
      ...(wired && recipe.overlay?.variable && { [recipe.overlay.variable]: start.env[recipe.overlay.variable] ?? "" }),
    },
    command: agentCommand(entry.type, start.command.slice(1), entry.name),
  };
}

export interface Surroundings {
  config: Config;
  machine: Machine;
  agent: ChosenAgent;
  proxies: Proxies;
  work: Workspace;
  /** The values of `--allow`. */
  allow: readonly string[];
  writable: readonly string[];
}

/** Runs the agent once, with its bridges and its proxy. */
export function start(planned: GuestLaunch, { config, machine, agent, proxies, work, allow, writable }: Surroundings) {
  const own: GuestLaunch = structuredClone(planned);
  const { name, bridges: settings } = agent.entry;
  const allowed = readAllowed([...agent.entry.allow, ...allow], settings);
  const wish = { who: `${name} in ${machine.vm.name}`, allowed, settings, project: work.share.source, writable };
  return withBridges(machine, own, wish, async (credentials): Promise<Ending> => {
    if (credentials.length === 0 && !proxies.proxychains && !proxies.httpProxy) return launch(machine, own, work);
    const { proxychainsSettings, withGuestProxy } = await import("./guest-proxy.ts");
    return withGuestProxy(config, machine, { ...proxies, credentials }, async (proxy) => {
      const trust = await proxy.own?.server.trust(own.folder);
      Object.assign(own.env, proxy.env, trust?.variables);
      for (const [file, contents] of Object.entries(trust?.files ?? {}))
        own.files.set(join(own.folder, file), `${contents}`);
      if (proxies.proxychains && proxy.own) {
        own.files.set(join(own.folder, "proxychains.conf"), proxychainsSettings(proxy.own.at));
        own.command = ["proxychains4", "-q", "-f", join(own.folder, "proxychains.conf"), ...own.command];
      }
      return launch(machine, own, work);
    });
  });
}
