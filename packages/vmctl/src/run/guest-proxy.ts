import { rmSync } from "node:fs";
import { notice, someOf, t } from "@paddock/cli";
import { reachOf, socketPath } from "@paddock/machines";
import { type Credential, createProxy, isLoopback, type ProxyServer, proxyVariables } from "@paddock/proxy";
import type { Address, Config, Proxies, Vm } from "../config/types.ts";
import { showAddress } from "../forwarding/rules.ts";
import { openTunnels } from "../forwarding/tunnel.ts";
import type { Machine } from "../machine.ts";

const TRIES = 5;

export interface GuestProxy {
  env: Record<string, string>;
  /** Undefined where the guest is only pointed at the user's proxy, or at none. */
  own?: { server: ProxyServer; at: Address };
}

/** The forwarding rule that serves a URL in the guest. */
const ruleAt = ({ portForwarding }: Vm, { hostname, port }: URL) =>
  portForwarding.find(({ type, vmAddr }) => type !== "local" && isLoopback(hostname) && vmAddr.port === Number(port));

/** A proxy's URL as the host finds it. One that names a forwarded port of the guest is followed back. */
function onHost(vm: Vm, given: string): string | undefined {
  const url = new URL(given);
  const rule = ruleAt(vm, url);
  if (!rule) return given;
  if (rule.type === "socks5") return undefined;
  url.host = showAddress(rule.hostAddr);
  return url.href;
}

async function listenInGuest(config: Config, machine: Machine, socket: string, fixed: Address | undefined) {
  const { start, end } = config.global.httpProxyPortPool;
  for (let tries = 1; ; tries++) {
    const at = fixed ?? { host: "127.0.0.1", port: start + Math.floor(Math.random() * (end - start + 1)) };
    try {
      return { at, ...(await openTunnels(machine, [{ listensIn: "vm", vm: at, host: socket }])) };
    } catch (error) {
      if (fixed || tries === TRIES) throw error;
    }
  }
}

/**
 * Gives a guest the configured proxy while a job lasts. It goes by way of one on the host, which can reach the host's
 * loopback, keeps to the VM's `net`, and adds `credentials`.
 */
export async function withGuestProxy<T>(
  config: Config,
  machine: Machine,
  { proxychains, httpProxy, credentials = [] }: Proxies & { credentials?: readonly Credential[] },
  job: (proxy: GuestProxy) => Promise<T>,
): Promise<T> {
  const { vm, spec } = machine;
  const direct = httpProxy && "url" in httpProxy ? httpProxy.url : undefined;
  const relayed = httpProxy && "upstream" in httpProxy ? httpProxy : undefined;
  const named = proxychains ?? direct ?? relayed?.upstream;
  if (credentials.length === 0 && !named) return job({ env: {} });
  if (credentials.length === 0 && direct) {
    const url = new URL(direct);
    const isReachable = ruleAt(vm, url) || (spec.net === "open" && !isLoopback(url.hostname));
    if (isReachable) return job({ env: proxyVariables(direct, []) });
  }
  const upstream = named && onHost(vm, named);
  const server = createProxy({ reach: reachOf(spec.net), credentials, ...(upstream && { upstream }) });
  const socket = socketPath(vm.name, `run-${process.pid}`);
  let close = () => {};
  try {
    rmSync(socket, { force: true });
    await server.listenAt(socket);
    const tunnel = await listenInGuest(config, machine, socket, relayed?.listen);
    close = tunnel.close;
    return await job({ env: server.variables(tunnel.at.port, tunnel.at.host), own: { server, at: tunnel.at } });
  } finally {
    close();
    server.close();
    const refused = server.refusals().refused.map(({ word }) => word);
    if (refused.length > 0) notice(t`the net of ${vm.name} does not allow: ${someOf([...new Set(refused)])}`);
  }
}

export const proxychainsSettings = ({ host, port }: Address): string =>
  `strict_chain\nquiet_mode\nproxy_dns\nlocalnet 127.0.0.0/255.0.0.0\n[ProxyList]\nsocks5 ${host} ${port}\n`;
