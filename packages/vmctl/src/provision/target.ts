import type { Driver, Spec, Watcher } from "@paddock/machines";
import type { Config, Proxies } from "../config/types.ts";
import type { Machine } from "../machine.ts";

/** One program, known by its download. */
export interface PinnedTool {
  name: string;
  url: string;
  sha256: string;
  /** Its file in an archive, where that is not called `name`. */
  path?: string | undefined;
}

/** A word such as `rust`, `nodejs:20` or `apt:jq`, or a pinned tool. */
export type InstallEntry = string | PinnedTool;

/** A machine, and what the config wants in it. */
export interface Target {
  driver: Driver;
  spec: Spec;
  install: InstallEntry[];
  /** By type. */
  agents: string[];
  watcher: Watcher;
  /** Gives the commands of the machine that `spec` describes the configured proxy, while `job` lasts. */
  withProxy<T>(job: (proxy: { env: Record<string, string> }) => Promise<T>, spec: Spec): Promise<T>;
}

/** `proxies` are those in effect, where they are not the VM's. */
export function targetOf(config: Config, machine: Machine, watcher: Watcher, proxies?: Proxies): Target {
  const { vm, spec, driver } = machine;
  const agents = config.agents.filter(({ vms }) => vms.includes(vm.name)).map(({ type }) => type);
  const withProxy: Target["withProxy"] = async (job, { name, net }) => {
    const { proxychains, httpProxy: given } = proxies ?? vm;
    // A machine that builds an image has none of the VM's forwarded ports, so the host passes its requests on.
    const httpProxy = name !== vm.name && given && "url" in given ? { upstream: given.url, listen: undefined } : given;
    if (!proxychains && !httpProxy) return job({ env: {} });
    const { withGuestProxy } = await import("../run/guest-proxy.ts");
    const guest = { driver, vm: { ...vm, name, net }, spec: { ...spec, name, net } };
    return withGuestProxy(config, guest, { proxychains, httpProxy }, job);
  };
  return { driver, spec, install: vm.install, agents: [...new Set(agents)], watcher, withProxy };
}
