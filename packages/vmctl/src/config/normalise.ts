import { basename, dirname, join } from "node:path";
import { GUEST_HOME } from "@paddock/machines";
import { resolveLinks } from "@paddock/sys";
import { withAgentHosts } from "./agent-hosts.ts";
import { fullPath } from "./locate.ts";
import type { Written } from "./schema.ts";
import type { AgentEntry, Config, HostHelp, Mount, Vm } from "./types.ts";

export const defaultTarget = (source: string): string => join(GUEST_HOME, basename(source));

export const defaultBackup = (source: string): string => join(dirname(source), `backups-${basename(source)}`);

function vmOf([name, vm]: [string, Written["vms"][string]], base: string): Vm {
  const { driver, cpu, ram, disk, image, proxychains, install } = vm;
  return {
    name,
    driver,
    cpu,
    ram,
    disk,
    image: image && /^(~|\.\.?)\//.test(image) ? fullPath(image, base) : image,
    net: vm.net[0] === "open" ? "open" : vm.net,
    cloudInit: vm["cloud-init"],
    allowedAgents: vm.allowed_agents,
    proxychains,
    httpProxy: vm.http_proxy,
    portForwarding: vm["port-forwarding"],
    install,
  };
}

function mountOf(mount: Written["mounts"][number], base: string, firstVm: string): Mount {
  const source = resolveLinks(fullPath(mount.source, base)).path;
  return {
    source,
    target: mount.target ? fullPath(mount.target, GUEST_HOME, GUEST_HOME) : defaultTarget(fullPath(mount.source, base)),
    vm: mount.vm ?? firstVm,
    backup: resolveLinks(mount.backup ? fullPath(mount.backup, base) : defaultBackup(source)).path,
    interval: mount.interval,
    maxBackups: mount.max_backups,
    backupCleanMethod: mount.backup_clean_method,
    allowedAgents: mount.allowed_agents,
    isReadOnly: mount.read_only,
    isOptional: mount.optional,
    isCreated: mount.create,
    guestLocal: mount.guest_local,
  };
}

/** Later layers go on top of earlier ones. */
function hostHelpOf(base: string, ...layers: Pick<Written, keyof HostHelp>[]): HostHelp {
  const hooks = layers.flatMap((layer) => Object.entries(layer.hooks));
  return {
    allow: [...new Set(layers.flatMap(({ allow }) => allow))],
    bridges: Object.assign({}, ...layers.map(({ bridges }) => bridges)),
    hooks: Object.fromEntries(hooks.map(([name, path]) => [name, path.includes("/") ? fullPath(path, base) : path])),
    guard: layers.findLast(({ guard }) => guard)?.guard,
  };
}

function agentOf([name, agent]: [string, Written["agents"][string]], whole: Written, base: string): AgentEntry {
  const vms = [...new Set([...agent.vm, ...agent.vms])];
  return {
    name,
    type: agent.type ?? name.toLowerCase(),
    env: agent.env,
    defaultArgs: agent["default-args"],
    vms: vms.length > 0 ? vms : Object.keys(whole.vms),
    ...hostHelpOf(base, whole, agent),
    proxychains: agent.proxychains,
    httpProxy: agent.http_proxy,
  };
}

/** Relative paths start at the folder of the config. */
export function normalise(written: Written, path: string): Config {
  const { global, vms, mounts, agents } = written;
  const base = dirname(path);
  const vmNames = Object.keys(vms);
  const entries = Object.entries(agents).map((entry) => agentOf(entry, written, base));
  return {
    path,
    global: {
      sshKeysFolder: global.ssh_keys_folder && fullPath(global.ssh_keys_folder, base),
      systemdEnvFolder: global.systemd_env_folder && fullPath(global.systemd_env_folder, base),
      portforwardConfigCheckIntervalSec: global.portforward_config_check_interval_sec,
      httpProxyPortPool: global.http_proxy_port_pool,
    },
    vms: Object.entries(vms).map((entry) => withAgentHosts(vmOf(entry, base), entries)),
    mounts: mounts.map((mount) => mountOf(mount, base, vmNames[0] ?? "")),
    agents: entries,
    ...hostHelpOf(base, written),
  };
}
