import { Failure, t } from "@paddock/cli";
import { proxyVariables } from "@paddock/proxy";
import { unless } from "@paddock/sys";
import type { Spec } from "../driver.ts";
import { keep, reviveKeeper, stopKeeper } from "../keeper/client.ts";
import { needsProxy, proxyScript } from "../keeper/guest-proxy.ts";
import { withLock, writeRecord } from "../records.ts";
import { socketPath } from "../socket-path.ts";
import { traceStart } from "../trace.ts";
import { runScript } from "./guest.ts";
import { livingProcess, type Machine, noteProcess } from "./machine.ts";

const PORT = 13128;

// A program of the host that has the container's network and nothing else of it, so the guest can neither see nor
// end it. Arguments: the proxy's socket, and the process that it ends with.
const RELAY = `const net = require("net"), [, path, init] = process.argv;
net.createServer({ allowHalfOpen: true }, (guest) => {
  const proxy = net.connect({ path, allowHalfOpen: true });
  for (const [from, to] of [[guest, proxy], [proxy, guest]]) from.on("error", () => to.destroy()).pipe(to);
}).listen(${PORT}, "127.0.0.1", () => console.log());
setInterval(() => require("fs").existsSync("/proc/" + init) || process.exit(), 2000);`;

async function startRelay(name: string, init: number): Promise<void> {
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  const enter = [`--target=${init}`, "--user", "--net", "--preserve-credentials"];
  const args = [...enter, process.execPath, "-e", RELAY, socketPath(name, "proxy"), `${init}`];
  traceStart({ argv: ["nsenter", ...args] });
  const env = { PATH: process.env.PATH };
  const relay = spawn("nsenter", args, { cwd: "/", env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  if (relay.pid) noteProcess(name, "relay", relay.pid);
  await new Promise((listening, failed) => {
    relay.stdout.on("data", listening);
    relay.on("error", failed).on("exit", () => {
      failed(new Failure(name, t`the proxy cannot listen in the container`, t`run \`vmctl restart ${name}\``));
    });
  });
  relay.stdout.destroy();
  relay.unref();
}

const ensureRelay = (name: string, init: number): Promise<void> =>
  withLock(`relay-${name}`, async () => {
    if (!livingProcess(name, "relay")) await startRelay(name, init);
  });

/** Leads the guest's programs to the keeper's proxy, where they need it. */
export async function connectNetwork(machine: Machine, { name, net }: Spec, init: number): Promise<void> {
  const mayHaveSettings = machine.details.isFresh || machine.details.variables.http_proxy;
  // A container that was made without a network has only the proxy, until it is restarted.
  const url = needsProxy(net) || machine.details.made?.isNarrowed ? `http://127.0.0.1:${PORT}` : undefined;
  if (url) {
    await keep(name, { net });
    await ensureRelay(name, init);
  }
  machine.details.variables = url ? proxyVariables(url, []) : {};
  // Wherever this is killed, the record does not pass for a direct one while the guest has the settings.
  if (url) writeRecord(machine);
  if (url || mayHaveSettings) await runScript(machine, proxyScript(url));
  machine.details.isFresh = undefined;
  writeRecord(machine);
}

export async function reviveNetwork(name: string, init: number): Promise<void> {
  await reviveKeeper(name);
  if (!livingProcess(name, "relay")) await ensureRelay(name, init);
}

export async function disconnectNetwork(name: string): Promise<void> {
  const relay = livingProcess(name, "relay");
  if (relay) unless(["ESRCH"], () => process.kill(relay, "SIGKILL"));
  await stopKeeper(name);
}
