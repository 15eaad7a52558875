import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Ending } from "@paddock/cli";
import { createProxy, type HostRule, type ProxyServer, proxyVariables, showTarget } from "@paddock/proxy";
import type { Policy } from "@paddock/sandbox";
import { Folder, removeTree } from "@paddock/sys";
import type { Run } from "../attachment.ts";
import type { Reach } from "./reach.ts";
import { tellRefused } from "./refusals.ts";
import { Registries } from "./registry-logins.ts";

const PRELOAD = "proxy-fetch.cjs";

/** Files for the run's network folder, by name, and the variables that name them. */
export interface Settings {
  files?: Record<string, string | Buffer>;
  variables: Record<string, string>;
}

function fetchSettings({ env }: Policy, folder: string): Settings {
  const option = `--require "${join(folder, PRELOAD).replace(/["\\]/g, "\\$&")}"`;
  return {
    files: { [PRELOAD]: readFileSync(join(__dirname, PRELOAD)) },
    variables: { NODE_OPTIONS: env.NODE_OPTIONS ? `${option} ${env.NODE_OPTIONS}` : option },
  };
}

/** A direct port needs no proxy, so naming one need not send the command's own servers through it too. */
function variablesFor({ policy, credentials = [] }: Run, reach: Reach, url: string): Record<string, string> {
  const isDirect = ({ ports: [first, last] }: HostRule) =>
    [first, last].every((port) => policy.hostPorts?.includes(port));
  const listed = reach === "everything" ? [] : reach.filter((rule) => !isDirect(rule));
  const own = proxyVariables(url, [...listed, ...credentials.flatMap(({ hosts }) => hosts)]);
  // npm reads its variables in any case.
  const others = Object.entries(policy.env).filter(([name]) => !Object.hasOwn(own, name.toLowerCase()));
  // git's http.proxy, which the home takes from the user's settings, wins over the proxy variables.
  const forGit = [policy.env.GIT_CONFIG_PARAMETERS, `'http.proxy=${url}'`].filter(Boolean).join(" ");
  return { ...Object.fromEntries(others), ...own, GIT_CONFIG_PARAMETERS: forGit };
}

/** The run, with all that its programs need to find the proxy, trust it, and present their placeholders. */
async function throughProxy(
  run: Run,
  reach: Reach,
  proxy: ProxyServer,
  folder: string,
  logins: Settings[],
): Promise<Run> {
  const { policy } = run;
  const port = await proxy.listen();
  const env = variablesFor(run, reach, proxy.url(port));
  for (const settings of [fetchSettings(policy, folder), await proxy.trust(folder), ...logins]) {
    for (const [name, contents] of Object.entries(settings?.files ?? {})) writeFileSync(join(folder, name), contents);
    Object.assign(env, settings?.variables);
  }
  return {
    ...run,
    takers: new Map([...(run.takers ?? []), [port, (socket) => proxy.accept(socket)]]),
    policy: {
      ...policy,
      env,
      hostPorts: policy.hostPorts && [port, ...policy.hostPorts],
      // npm saves its settings there. confine reads nothing back.
      rules: [...policy.rules, { path: folder, access: "write", reason: "the proxy's settings" }],
    },
  };
}

export async function runProxied(run: Run, reach: Reach, next: (run: Run) => Promise<Ending>): Promise<Ending> {
  const { credentials = [], host } = run;
  const folder = mkdtempSync(join(realpathSync.native(tmpdir()), "confine-net-"));
  let proxy: ProxyServer | undefined;
  try {
    const registries = credentials.length > 0 ? new Registries(run, folder) : undefined;
    // Other users and other sandboxes can reach the host's loopback, so the proxy wants a login.
    proxy = createProxy({ reach, credentials, env: { ...registries?.roots(), ...host.env }, token: true });
    const ending = await next(await throughProxy(run, reach, proxy, folder, registries?.logins() ?? []));
    const refusals = proxy.refusals();
    tellRefused(refusals, run.request);
    run.onRefused?.(refusals.refused.map(showTarget));
    return ending;
  } finally {
    proxy?.close();
    Folder.with(dirname(folder), (parent) => removeTree(parent, basename(folder)));
  }
}
