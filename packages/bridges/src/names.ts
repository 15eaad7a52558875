import { t, UsageError } from "@paddock/cli";
import type { BridgeSettings } from "./settings.ts";

const BRIDGES = ["open", "clipboard-read", "clipboard-write", "ssh", "gh", "browser", "view"] as const;
export type Bridge = (typeof BRIDGES)[number];

/** What `--allow` takes, beside the name of a host service. */
export const BRIDGE_NAMES = [...BRIDGES, "clipboard", "services"] as const;

export const DIALOGS = ["zenity", "kdialog", "osascript"] as const;

export interface Allowed {
  bridges: ReadonlySet<Bridge>;
  /** Ports of the host, by name. */
  services: ReadonlyMap<string, number>;
}

/** What some values of `--allow` turn on, with what is on by default. */
export function readAllowed(names: readonly string[], settings: BridgeSettings = {}): Allowed {
  const bridges = new Set<Bridge>(settings.open?.enabled === false ? [] : ["open"]);
  const known = Object.entries(settings.services ?? {});
  const services = new Map<string, number>();
  for (const name of names.flatMap((list) => list.toLowerCase().split(/[\s,]+/)).filter(Boolean)) {
    const meant = BRIDGES.filter((bridge) => bridge === name || (name === "clipboard" && bridge.startsWith(name)));
    const ports = known.filter(([service]) => service === name || name === "services");
    if (name === "services" && ports.length === 0) {
      throw new UsageError(
        name,
        t`the config names no host service`,
        t`name each under bridges.services, with its port`,
      );
    }
    if (meant.length + ports.length === 0) {
      const choices = [...BRIDGE_NAMES, ...known.map(([service]) => service)].join(", ");
      throw new UsageError(name, t`is neither a bridge nor a host service`, t`choose from: ${choices}`);
    }
    for (const bridge of meant) bridges.add(bridge);
    for (const [service, port] of ports) services.set(service, port);
  }
  return { bridges, services };
}

const PURPOSES: Record<Bridge, () => string> = {
  open: () => t`open a web address in your browser`,
  "clipboard-read": () => t`read your clipboard`,
  "clipboard-write": () => t`write your clipboard`,
  ssh: () => t`log in and sign commits with your ssh keys`,
  gh: () => t`use your GitHub token, unseen`,
  browser: () => t`drive a confined Chromium`,
  view: () => t`show you a page`,
};

/** A name and a purpose for each thing that is on. */
export const describeAllowed = ({ bridges, services }: Allowed): [string, string][] => [
  ...Array.from(bridges, (bridge): [string, string] => [bridge, PURPOSES[bridge]()]),
  ...Array.from(services, ([name, port]): [string, string] => [name, t`reach port ${port} of the host`]),
];
