// The one process that runs beside a machine, for as long as that runs. Its first argument is the machine's name.
import { rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import { toFailure } from "@paddock/cli";
import { createProxy, type ProxyServer } from "@paddock/proxy";
import { driverNamed } from "../drivers.ts";
import { Monitor, outlastFullDisk } from "../qemu/qmp.ts";
import { serialLines } from "../qemu/serial.ts";
import { guardWire } from "../qemu/wire.ts";
import { readRecord } from "../records.ts";
import { socketPath } from "../socket-path.ts";
import { type Answer, type Duties, type Order, readDuties, upstreamSettings } from "./duties.ts";
import { GuestCare } from "./guest-care.ts";
import { reachOf } from "./guest-proxy.ts";
import { pause } from "./holder.ts";
import { helperCommand, type Line, lineThrough } from "./line.ts";

const CHECK_MS = 5000;
/** The other drivers run a program to tell a state. */
const STATE_MS = 20_000;

const name = process.argv[2] ?? "";
const driverName = readRecord(name)?.driver ?? "qemu";
let openLine = async (): Promise<Line> =>
  lineThrough(await (await driverNamed(driverName)).exec(name, helperCommand()));
const guest = new GuestCare(() => openLine());
let duties: Duties = {};
let upstream: Order["upstream"] = upstreamSettings();
let proxy: { server: ProxyServer; settings: string } | undefined;
let proxied = 0;
let turn: Promise<unknown> = Promise.resolve();

function end(): never {
  guest.close();
  process.exit();
}

function inTurn<T>(action: () => Promise<T>): Promise<T> {
  const done = turn.then(action);
  turn = done.catch(() => {});
  return done;
}

/** Puts in force what the host alone decides, without waiting for the guest. */
function takeDuties(): void {
  duties = readDuties(name) ?? end();
  guest.serve(duties.shares ?? []);
  const settings = JSON.stringify([duties.net, upstream]);
  if (!duties.net || proxy?.settings === settings) return;
  proxy?.server.close();
  proxy = undefined;
  proxy = { server: createProxy({ reach: reachOf(duties.net), env: { ...upstream } }), settings };
}

async function obey(order: Order): Promise<Answer> {
  if (order.shouldEnd) end();
  if (order.isRollCall) return { files: order.peek && (await guest.peek(order.peek)) };
  upstream = order.upstream ?? upstream;
  try {
    takeDuties();
    if (!duties.shares) return {};
    // A guest that restarts has dropped the link, which shows only when it is used.
    return { unmounted: await inTurn(() => guest.arrange(order.hangUp).catch(() => guest.arrange(order.hangUp))) };
  } catch (error) {
    const { subject, problem } = toFailure(error);
    return { subject: subject || name, problem };
  }
}

async function answer(socket: Socket, line: string): Promise<void> {
  socket.end(`${JSON.stringify(await obey(JSON.parse(line)))}\n`);
}

function listen(kind: string, accept: (socket: Socket) => void): void {
  rmSync(socketPath(name, kind), { force: true });
  const server = createServer({ allowHalfOpen: true }, (socket) => accept(socket.on("error", () => {})));
  server.listen(socketPath(name, kind));
}

async function followMachine(): Promise<void> {
  const driver = await driverNamed(driverName);
  for (;;) {
    await pause(STATE_MS);
    // A driver's tool that fails says nothing about the machine.
    const states = await driver.states([name]).catch(() => undefined);
    if (["stopped", "absent"].includes(states?.get(name)?.status ?? "") || !readDuties(name)) end();
  }
}

async function attendQemu(): Promise<void> {
  const monitor = await Monitor.open(name, "watch", 0);
  monitor.socket.on("close", end);
  await guardWire(name, monitor, { isOpen: () => duties.net === "open", proxied: () => proxied });
  openLine = await serialLines(name, monitor);
  outlastFullDisk(monitor);
  void monitor.follow();
}

async function main(): Promise<void> {
  takeDuties();
  if (driverName === "qemu") await attendQemu();
  else void followMachine();
  listen("proxy", (socket) => {
    proxied++;
    socket.on("close", () => proxied--);
    if (proxy) proxy.server.accept(socket);
    else socket.destroy();
  });
  listen("keeper", (socket) =>
    createInterface(socket)
      .on("error", () => {})
      .once("line", (line) => answer(socket, line).catch(() => socket.destroy())),
  );
  for (;;) {
    if (duties.shares) await inTurn(() => guest.check()).catch(() => {});
    await pause(CHECK_MS);
  }
}

process.on("SIGTERM", end);
main().catch((error) => {
  console.error(toFailure(error).message);
  process.exit(1);
});
