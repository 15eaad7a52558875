import type { BridgeSettings } from "@paddock/bridges";
import type { DriverName } from "@paddock/machines";
import type { InstallEntry } from "../provision/target.ts";

export interface Address {
  host: string;
  port: number;
}

export type ForwardRule =
  { type: "local" | "remote"; hostAddr: Address; vmAddr: Address } | { type: "socks5"; vmAddr: Address };

/** A proxy that the agent is pointed at, or one to be reached through an HTTP proxy that lasts for one run. */
export type HttpProxy = { url: string } | { upstream: string; listen: Address | undefined };

/** Undefined where the config says nothing. Null where it says "", which for an agent undoes the VM's setting. */
export interface Proxies {
  /** A URL. */
  proxychains: string | null | undefined;
  httpProxy: HttpProxy | null | undefined;
}

/** What the host does for a run. An agent's holds the top level's too, with its own on top. */
export interface HostHelp {
  /** Bridges, by name. */
  allow: string[];
  bridges: BridgeSettings;
  /** By name, a program. One with a slash in it is absolute. */
  hooks: Record<string, string>;
  /** A command line. */
  guard: string[] | undefined;
}

export interface Vm extends Proxies {
  name: string;
  /** Undefined for the default. */
  driver: DriverName | undefined;
  cpu: number;
  /** In bytes, like `disk`. */
  ram: number;
  disk: number;
  image: string | undefined;
  net: "open" | string[];
  cloudInit: Record<string, unknown>;
  /** Undefined allows all. */
  allowedAgents: string[] | undefined;
  portForwarding: ForwardRule[];
  install: InstallEntry[];
}

export interface Mount {
  /** Absolute, with no link in it, like `backup`. */
  source: string;
  target: string;
  vm: string;
  backup: string;
  /** In minutes. */
  interval: number;
  maxBackups: number;
  backupCleanMethod: "tail" | "thin";
  /** Undefined leaves it to the VM. */
  allowedAgents: string[] | undefined;
  isReadOnly: boolean;
  /** Whether a missing source is passed over. */
  isOptional: boolean;
  /** Whether a missing source is made. */
  isCreated: boolean;
  guestLocal: string[];
}

export interface AgentEntry extends Proxies, HostHelp {
  name: string;
  /** In lower case. */
  type: string;
  env: Record<string, string>;
  defaultArgs: string[];
  /** The VMs that it belongs in: all of them, where the config names none. */
  vms: string[];
}

/** A config with every default filled in and every shorthand spelled out. Lists are in the file's order. */
export interface Config extends HostHelp {
  /** Absolute. */
  path: string;
  global: {
    sshKeysFolder: string | undefined;
    systemdEnvFolder: string | undefined;
    portforwardConfigCheckIntervalSec: number;
    httpProxyPortPool: { start: number; end: number };
  };
  vms: Vm[];
  mounts: Mount[];
  agents: AgentEntry[];
}
