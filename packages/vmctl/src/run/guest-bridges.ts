import { basename, join } from "node:path";
import type { Duplex } from "node:stream";
import { type Allowed, type BridgeSettings, type Bridges, EXTENDED_VARIABLES, startBridges } from "@paddock/bridges";
import { notice, report } from "@paddock/cli";
import { findRepository } from "@paddock/gitdir";
import type { Tunnel } from "../forwarding/tunnel.ts";
import type { Machine } from "../machine.ts";
import { GUEST_NODE } from "../provision/launcher.ts";
import type { GuestLaunch } from "./launch-script.ts";

/** No agent asks for a web page sooner, and a run that is over by then needs no tunnel. */
const OPEN_AFTER_MS = 1000;

export interface BridgeWish {
  who: string;
  allowed: Allowed;
  settings: BridgeSettings;
  /** On the host. */
  project: string;
  writable: readonly string[];
}

async function connect({ vm, driver }: Machine, port: number): Promise<Duplex> {
  const { spawn }: typeof import("node:child_process") = require("node:child_process");
  const { Duplex }: typeof import("node:stream") = require("node:stream");
  const {
    argv: [program = "", ...args],
    env,
  } = await driver.ssh(vm.name, ["-W", `localhost:${port}`]);
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "ignore"],
    detached: true,
  });
  const stream = Duplex.from({ readable: child.stdout, writable: child.stdin });
  child.on("error", (error) => stream.destroy(error));
  // A stream of this kind reports even its own destruction as an error.
  return stream.on("error", () => {}).on("close", () => child.kill());
}

/** The sockets lie beside the run's folder, so that their tunnels need not wait for it. */
function carryIn(launch: GuestLaunch, bridges: Bridges): Tunnel[] {
  for (const [name, value] of Object.entries(bridges.variables))
    if (!(name in launch.env) || EXTENDED_VARIABLES.includes(name)) launch.env[name] = value;
  launch.programs = bridges.shimFolder;
  for (const [name, contents] of bridges.shims.files()) launch.files.set(join(bridges.shimFolder, name), contents);
  for (const [name, contents] of bridges.files) launch.files.set(join(launch.folder, name), contents);
  return bridges.sockets.map(({ host, inside }): Tunnel => {
    const vm = `${launch.folder}.${basename(inside)}`;
    launch.links.set(inside, vm);
    return { listensIn: "vm", vm, host };
  });
}

/** Gives a launch its channel to the host, for as long as a job lasts. */
export async function withBridges<T>(
  machine: Machine,
  launch: GuestLaunch,
  { project, ...wish }: BridgeWish,
  job: (credentials: Bridges["credentials"]) => Promise<T>,
): Promise<T> {
  const { bridges: names, services } = wish.allowed;
  if (names.size + services.size === 0) return job([]);
  const bridges = await startBridges({
    ...wish,
    gitDir: names.has("ssh") ? findRepository(project)?.gitDir : undefined,
    tell: notice,
    inside: { folder: launch.folder, shims: join(launch.folder, "bin"), node: GUEST_NODE, env: launch.env },
    network: {
      isNarrowed: machine.spec.net !== "open",
      sharesLoopback: false,
      connect: (port) => connect(machine, port),
      reach: async () => (await import("./run-tunnels.ts")).reachOf(machine.spec.net),
    },
  });
  const stop = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  try {
    const tunnels = carryIn(launch, bridges);
    const open = async () =>
      (await import("./run-tunnels.ts")).openForRun(machine, tunnels, bridges.hostPorts, stop.signal);
    if (names.size + services.size > 1 || !names.has("open")) await open();
    else timer = setTimeout(() => open().catch((error) => stop.signal.aborted || report(error)), OPEN_AFTER_MS);
    return await job(bridges.credentials);
  } finally {
    clearTimeout(timer);
    stop.abort();
    await bridges.close();
  }
}
