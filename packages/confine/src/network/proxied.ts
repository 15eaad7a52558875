import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Ending } from "@paddock/cli";
import { createProxy, type ProxyServer, type Reach, showTarget } from "@paddock/proxy";
import type { Policy } from "@paddock/sandbox";
import { Folder, removeTree } from "@paddock/sys";
import type { Run } from "../attachment.ts";
import { tellRefused } from "./refusals.ts";
import { registryLogins } from "./registry-logins.ts";

const PRELOAD = "proxy-fetch.cjs";

/** Files for the run's network folder, by name, and the variables that name them. */
export interface Settings {
  files: Record<string, string | Buffer>;
  variables: Record<string, string>;
}

function fetchSettings({ env }: Policy, folder: string): Settings {
  const option = `--require "${join(folder, PRELOAD).replace(/["\\]/g, "\\$&")}"`;
  return {
    files: { [PRELOAD]: readFileSync(join(__dirname, PRELOAD)) },
    variables: { NODE_OPTIONS: env.NODE_OPTIONS ? `${option} ${env.NODE_OPTIONS}` : option },
  };
}

/** The run, with all that its programs need to find the proxy, trust it, and present their placeholders. */
async function throughProxy(run: Run, proxy: ProxyServer, folder: string): Promise<Run> {
  const { policy } = run;
  const port = await proxy.listen();
  const all = [fetchSettings(policy, folder), await proxy.trust(folder), ...registryLogins(run, folder)];
  const env = { ...policy.env, ...proxy.variables(port) };
  for (const { files, variables } of all.filter((settings) => settings !== undefined)) {
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
    Object.assign(env, variables);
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
  // Other users and other sandboxes can reach the host's loopback, so the proxy wants a login.
  const proxy = createProxy({ reach, credentials: run.credentials, env: run.host.env, token: true });
  const folder = mkdtempSync(join(realpathSync.native(tmpdir()), "confine-net-"));
  try {
    const ending = await next(await throughProxy(run, proxy, folder));
    const refusals = proxy.refusals();
    tellRefused(refusals);
    run.onRefused?.(refusals.refused.map(showTarget));
    return ending;
  } finally {
    proxy.close();
    Folder.with(dirname(folder), (parent) => removeTree(parent, basename(folder)));
  }
}
