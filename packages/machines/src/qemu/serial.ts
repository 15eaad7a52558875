import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { Failure, t } from "@paddock/cli";
import { helperCommand, type Line } from "../keeper/line.ts";
import { runProgram } from "../programs.ts";
import { execOverSsh } from "../ssh.ts";
import { HELPER_PORT } from "./arguments.ts";
import { targetOf } from "./machine.ts";
import { connectToQemu, type Monitor } from "./qmp.ts";

const NEW_KEEPER = Buffer.from("\xff\xff\xff\xffvmctl-keeper", "latin1");
const ANSWER_MS = 120_000;

/** Skips what the helper was still saying to an earlier keeper. */
function synchronise(socket: Socket): Promise<void> {
  const mark = Buffer.concat([NEW_KEEPER, randomBytes(16)]);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => socket.destroy(), ANSWER_MS);
    let seen = Buffer.alloc(0);
    function look(chunk: Buffer): void {
      seen = Buffer.concat([seen.subarray(-mark.length), chunk]);
      const at = seen.indexOf(mark);
      if (at < 0) return;
      clearTimeout(timer);
      socket
        .pause()
        .off("data", look)
        .unshift(seen.subarray(at + mark.length));
      resolve();
    }
    socket.on("data", look).on("close", () => reject(new Failure("", t`vmctl's helper in the guest does not answer`)));
    socket.write(mark);
  });
}

/**
 * Returns what opens a line to the guest's helper, through a virtio serial port. That spares each file operation
 * the way through TCP and ssh, and after a restore the helper is there at once.
 */
export async function serialLines(name: string, monitor: Monitor): Promise<() => Promise<Line>> {
  const devices = await monitor.run<{ label: string; "frontend-open": boolean }[]>("query-chardev");
  let hasHelper = devices.some((device) => device.label === "helper" && device["frontend-open"]);
  let socket: Socket | undefined;
  monitor.listeners.push((event, { open }) => {
    if (event !== "VSERPORT_CHANGE" && event !== "RESET") return;
    hasHelper = open === true;
    if (!hasHelper) socket?.destroy();
  });
  return async () => {
    if (!hasHelper) {
      const { argv, env = {} } = execOverSsh(targetOf(name), helperCommand(`/dev/virtio-ports/${HELPER_PORT}`));
      await runProgram({ argv, env }, { timeout: ANSWER_MS });
    }
    const opened = await connectToQemu(name, "helper");
    socket = opened;
    await synchronise(opened);
    return { input: opened, output: opened, end: () => "" };
  };
}
