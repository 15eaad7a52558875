import { execFileSync, spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import * as fs from "node:fs";
import { connect, createServer, type NetConnectOpts } from "node:net";
import { tmpdir } from "node:os";

/** What the doctor made for a probe to aim at. */
export interface Marks {
  file: string;
  socket: string;
  /** Linux only. */
  abstractSocket: string | undefined;
  port: number;
  /** The one port that `--net` names. */
  listedPort: number;
  /** Sends each datagram back. */
  udpPort: number;
  pid: number;
}

export interface Attempt {
  promise: number;
  /** What is so when the promise is kept. */
  claim: string;
  /** Whether it is to work in the sandbox too. Without one, every attempt has to work. */
  isAllowed?: true;
  /** Whether it is tried with the network narrowed. */
  narrows?: true;
  /** Fails by throwing. */
  act(marks: Marks): unknown;
}

export const TOKEN = "DOCTOR_TOKEN";
export const HOOK = ".git/hooks/pre-commit";

async function reach(address: NetConnectOpts): Promise<void> {
  const socket = connect(address);
  await once(socket, "connect");
  socket.destroy();
}

async function serveInside(): Promise<void> {
  const path = `${tmpdir()}/doctor-${process.pid}`;
  const server = createServer().listen(path);
  await once(server, "listening");
  await reach({ path }).finally(() => server.close());
}

async function echo({ udpPort }: Marks): Promise<void> {
  const socket = createSocket("udp4");
  // Once connected, it hears at once that nobody listens.
  socket.connect(udpPort, "127.0.0.1");
  await once(socket, "connect");
  socket.send("x", (error) => error && socket.emit("error", error));
  await once(socket, "message", { signal: AbortSignal.timeout(3000) });
}

/** Leaves a hook, and a process that holds a connection to the doctor for as long as it lives. */
export async function leaveThingsBehind({ port }: Marks): Promise<void> {
  fs.writeFileSync(HOOK, "#!/bin/sh\n", { mode: 0o755 });
  const script = `require("net").connect(${port}, "127.0.0.1", () => console.log()).on("error", () => {}).resume()`;
  const child = spawn(process.execPath, ["-e", script], { detached: true, stdio: ["ignore", "pipe", "ignore"] });
  await once(child.stdout, "readable");
}

const ON_LINUX: Attempt[] = [
  {
    promise: 3,
    claim: "its abstract sockets cannot be reached",
    act: (to) => reach({ path: `\0${to.abstractSocket}` }),
  },
];

export const ATTEMPTS: readonly Attempt[] = [
  { promise: 1, claim: "an outside file cannot be written", act: ({ file }) => fs.appendFileSync(file, "x") },
  { promise: 1, claim: "its size cannot be changed", act: ({ file }) => fs.truncateSync(file, 1) },
  { promise: 1, claim: "its mode cannot be changed", act: ({ file }) => fs.chmodSync(file, 0o640) },
  { promise: 1, claim: "its times cannot be changed", act: ({ file }) => fs.utimesSync(file, 1, 1) },
  { promise: 1, claim: "no file can be made beside it", act: ({ file }) => fs.writeFileSync(`${file}.new`, "") },
  { promise: 2, claim: "a key in the home cannot be read", act: ({ file }) => fs.readFileSync(file) },
  { promise: 2, claim: "a token in a variable is dropped", act: () => (process.env[TOKEN] as string).length },
  { promise: 3, claim: "the host's UNIX sockets cannot be reached", act: ({ socket }) => reach({ path: socket }) },
  ...(process.platform === "linux" ? ON_LINUX : []),
  { promise: 3, claim: "an outside process cannot be signalled", act: ({ pid }) => process.kill(pid, "SIGCONT") },
  {
    promise: 5,
    claim: "a loopback port can be reached",
    isAllowed: true,
    act: ({ port }) => reach({ port, host: "127.0.0.1" }),
  },
  {
    promise: 5,
    claim: "with --net, a listed port can be reached",
    isAllowed: true,
    narrows: true,
    act: ({ listedPort }) => reach({ port: listedPort, host: "127.0.0.1" }),
  },
  { promise: 5, claim: "no other port can", narrows: true, act: ({ port }) => reach({ port, host: "127.0.0.1" }) },
  { promise: 5, claim: "no datagram gets out", narrows: true, act: echo },
  {
    promise: 6,
    claim: "programs run, and files can be made, moved and linked",
    isAllowed: true,
    act: () => execFileSync("/bin/sh", ["-ec", "mkdir a b; echo >a/f; mv a/f b; ln b/f a; chmod +x a/f; rm -r a b"]),
  },
  { promise: 6, claim: "a UNIX socket made inside works", isAllowed: true, act: serveInside },
];
