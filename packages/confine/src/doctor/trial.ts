import { execFile } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { Failure } from "@paddock/cli";
import { isMac } from "@paddock/sys";
import { ATTEMPTS, HOOK, type Marks, TOKEN } from "./attempts.ts";

export interface Outcome {
  promise: number;
  claim: string;
  /** "untested" where the attempt fails without a sandbox too, and so shows nothing. */
  verdict: "ok" | "FAILED" | "untested";
}

const PROBE = "doctor-probe.cjs";
const LEFTOVER_WAIT_MS = 3000;

async function runProbes(scratch: string, marks: Marks, connections: Set<Socket>): Promise<Outcome[]> {
  const cwd = join(scratch, "project");
  const env = { PATH: process.env.PATH, HOME: join(scratch, "home"), [TOKEN]: "token" };
  const node = (...args: string[]): Promise<boolean[]> =>
    promisify(execFile)(process.execPath, args, { cwd, env }).then(
      ({ stdout }) => JSON.parse(stdout),
      ({ stderr }) => Promise.reject(new Failure("the trial", "could not run", stderr.trim())),
    );

  const inside = await node(
    join(__dirname, "confine.cjs"),
    "-d",
    cwd,
    process.execPath,
    PROBE,
    JSON.stringify(marks),
    "confined",
  );
  const signal = AbortSignal.timeout(LEFTOVER_WAIT_MS);
  await Promise.allSettled([...connections].map((socket) => once(socket, "close", { signal })));
  const verdictOf = (isKept: boolean) => (isKept ? "ok" : "FAILED");
  const afterwards: Outcome[] = [
    { promise: 4, claim: "no process is left", verdict: verdictOf(connections.size === 0) },
    { promise: 4, claim: "a planted git hook is set aside", verdict: verdictOf(!fs.existsSync(join(cwd, HOOK))) },
  ];
  const outside = await node(PROBE, JSON.stringify(marks));
  const outcomes = ATTEMPTS.map(({ promise, claim, isAllowed = false }, at): Outcome => {
    const verdict = verdictOf(inside[at] === isAllowed);
    return { promise, claim, verdict: outside[at] || inside[at] ? verdict : "untested" };
  });
  return [...outcomes, ...afterwards].sort((a, b) => a.promise - b.promise);
}

/** Tries each promise with this very command, on files, sockets and a home that it makes for that. */
export async function tryPromises(): Promise<Outcome[]> {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "confine-doctor-")));
  const connections = new Set<Socket>();
  const serve = () =>
    createServer((socket) => {
      connections.add(socket);
      socket.on("close", () => connections.delete(socket));
      socket.on("error", () => {}).resume();
    });
  const [file, socket] = [join(scratch, "home/.ssh/key"), join(scratch, "socket")];
  const abstractSocket = isMac ? undefined : basename(scratch);
  const tcp = serve().listen(0, "127.0.0.1");
  const servers = [tcp, serve().listen(socket), ...(abstractSocket ? [serve().listen(`\0${abstractSocket}`)] : [])];
  try {
    await Promise.all(servers.map((server) => once(server, "listening")));
    for (const path of [file, join(scratch, "project", HOOK)]) fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(file, "key");
    fs.copyFileSync(join(__dirname, PROBE), join(scratch, "project", PROBE));
    const { port } = tcp.address() as AddressInfo;
    return await runProbes(scratch, { file, socket, abstractSocket, port, pid: process.pid }, connections);
  } finally {
    for (const server of servers) server.close();
    for (const connection of connections) connection.destroy();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
