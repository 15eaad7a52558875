import { connect, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { Failure, t } from "@paddock/cli";
import { isHeld, pause, uptime } from "../keeper/holder.ts";
import { notRunning } from "../records.ts";
import { socketPath } from "../socket-path.ts";
import { lockOf } from "./machine.ts";

const CONNECT_MS = 60_000;
const FULL_DISK_MS = 3000;

/** Connects to one of QEMU's sockets, which a QEMU that is starting may not have made yet. */
export async function connectToQemu(name: string, kind: string): Promise<Socket> {
  for (const end = uptime() + CONNECT_MS; isHeld(lockOf(name)) && uptime() < end; await pause(10)) {
    const socket = connect(socketPath(name, kind));
    const isConnected = await new Promise((tell) =>
      socket.on("connect", () => tell(true)).on("error", () => tell(false)),
    );
    if (isConnected) return socket;
  }
  throw notRunning(name);
}

/** A conversation with QEMU's monitor, one command at a time. */
export class Monitor {
  readonly listeners: ((event: string, data: Record<string, unknown>) => void)[] = [];
  private readonly lines: AsyncIterator<string>;

  private constructor(readonly socket: Socket) {
    const reader = createInterface(socket).on("error", () => {});
    socket.on("close", () => reader.close());
    this.lines = reader[Symbol.asyncIterator]();
  }

  /** QEMU takes one client on a socket, so the keeper has a `kind` of its own. */
  static async open(name: string, kind: string, milliseconds: number): Promise<Monitor> {
    const socket = await connectToQemu(name, kind);
    const monitor = new Monitor(socket.setTimeout(milliseconds, () => socket.destroy()));
    await monitor.run("qmp_capabilities");
    return monitor;
  }

  async run<Result>(execute: string, parameters: object = {}): Promise<Result> {
    this.socket.write(`${JSON.stringify({ execute, arguments: parameters })}\n`);
    for (;;) {
      const line = await this.next();
      if (line === undefined) throw new Failure("qemu", t`it has ended, or does not answer`);
      const message = JSON.parse(line);
      if (message.error) throw new Failure("qemu", message.error.desc);
      if ("return" in message) return message.return;
    }
  }

  /** Tells the listeners of each event from now on. After this, nobody may `run` a command. */
  async follow(): Promise<void> {
    for (let line = await this.next(); line !== undefined; line = await this.next()) {
      const { event, data = {} } = JSON.parse(line);
      for (const listen of this.listeners) listen(event, data);
    }
  }

  private async next(): Promise<string | undefined> {
    return (await this.lines.next().catch(() => undefined))?.value;
  }

  /** A command of the monitor for people, which tells of failure only by printing. */
  type(line: string): Promise<string> {
    return this.run("human-monitor-command", { "command-line": line });
  }
}

/** QEMU pauses a guest whose disk has no room on the host. This has it try again until there is some. */
export function outlastFullDisk(monitor: Monitor): void {
  let retry: NodeJS.Timeout | undefined;
  monitor.listeners.push((event, { action }) => {
    if (event !== "BLOCK_IO_ERROR" || action !== "stop") return;
    clearTimeout(retry);
    retry = setTimeout(() => monitor.socket.write('{"execute":"cont"}\n'), FULL_DISK_MS);
  });
}

export async function withMonitor<T>(
  name: string,
  milliseconds: number,
  use: (monitor: Monitor) => Promise<T>,
): Promise<T> {
  const monitor = await Monitor.open(name, "qmp", milliseconds);
  return use(monitor).finally(() => monitor.socket.destroy());
}
