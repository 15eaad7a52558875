import { closeSync, mkdirSync, openSync } from "node:fs";
import { machinePath } from "@paddock/machines";
import { tryLock } from "@paddock/sys";
import { openTunnels, type Tunnel } from "../forwarding/tunnel.ts";
import type { Machine } from "../machine.ts";

export { reachOf } from "@paddock/machines";

const RETRY_MS = 1000;

/** A guest's port takes one listener, so of the runs that want a host service one serves it, and another takes over. */
async function serve(machine: Machine, port: number, signal: AbortSignal): Promise<void> {
  mkdirSync(machinePath(machine.vm.name, "services"), { recursive: true });
  const lock = openSync(machinePath(machine.vm.name, "services", String(port)), "a");
  const at = { host: "127.0.0.1", port };
  const open = () => openTunnels(machine, [{ listensIn: "vm", vm: at, host: at }], signal);
  let isServing = tryLock(lock, "exclusive");
  const timer = setInterval(() => {
    if (isServing || !tryLock(lock, "exclusive")) return;
    isServing = true;
    open().catch(() => (isServing = false));
  }, RETRY_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    closeSync(lock);
  });
  if (isServing) await open();
}

/** Opens the tunnels of a run's bridges, until `signal`. */
export async function openForRun(machine: Machine, sockets: Tunnel[], ports: number[], signal: AbortSignal) {
  if (signal.aborted) return;
  await Promise.all([openTunnels(machine, sockets, signal), ...ports.map((port) => serve(machine, port, signal))]);
}
