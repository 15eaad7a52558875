import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { Failure } from "@paddock/cli";
import { TrialServers } from "@paddock/sandbox";
import { isMac } from "@paddock/sys";
import { ATTEMPTS, HOOK, type Marks, TOKEN } from "./attempts.ts";

export interface Outcome {
  promise: number;
  claim: string;
  /** "untested" where the attempt fails without a sandbox too, and so shows nothing. */
  verdict: "ok" | "FAILED" | "untested";
}

const PROBE = "doctor-probe.cjs";

async function runProbes(scratch: string, marks: Marks, servers: TrialServers): Promise<Outcome[]> {
  const cwd = join(scratch, "project");
  const env = { PATH: process.env.PATH, HOME: join(scratch, "home"), [TOKEN]: "token" };
  const node = (...args: string[]): Promise<boolean[]> =>
    promisify(execFile)(process.execPath, args, { cwd, env }).then(
      ({ stdout }) => JSON.parse(stdout),
      ({ stderr }) => Promise.reject(new Failure("the trial", "could not run", stderr.trim())),
    );

  const confined = (mode: string, ...options: string[]) =>
    node(join(__dirname, "confine.cjs"), "-d", cwd, ...options, process.execPath, PROBE, JSON.stringify(marks), mode);

  const narrowed = await confined("narrowed", "--net", `127.0.0.1:${marks.listedPort}`);
  const open = await confined("confined");
  const verdictOf = (isKept: boolean) => (isKept ? "ok" : "FAILED");
  const afterwards: Outcome[] = [
    { promise: 4, claim: "no process is left", verdict: verdictOf(!(await servers.isAnyoneLeft())) },
    { promise: 4, claim: "a planted git hook is set aside", verdict: verdictOf(!fs.existsSync(join(cwd, HOOK))) },
  ];
  const outside = await node(PROBE, JSON.stringify(marks));
  const outcomes = ATTEMPTS.map(({ promise, claim, isAllowed = false, narrows }, at): Outcome => {
    const inside = narrows ? narrowed : open;
    const verdict = verdictOf(inside[at] === isAllowed);
    return { promise, claim, verdict: outside[at] || inside[at] ? verdict : "untested" };
  });
  return [...outcomes, ...afterwards].sort((a, b) => a.promise - b.promise);
}

/** Tries each promise with this very command, on files, sockets and a home that it makes for that. */
export async function tryPromises(): Promise<Outcome[]> {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "confine-doctor-")));
  const [servers, datagrams] = [new TrialServers(), createSocket("udp4")];
  const [file, socket] = [join(scratch, "home/.ssh/key"), join(scratch, "socket")];
  const abstractSocket = isMac ? undefined : basename(scratch);
  try {
    await servers.listenAt({ path: socket });
    if (abstractSocket) await servers.listenAt({ path: `\0${abstractSocket}` });
    for (const path of [file, join(scratch, "project", HOOK)]) fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(file, "key");
    fs.copyFileSync(join(__dirname, PROBE), join(scratch, "project", PROBE));
    const [port, listedPort] = [await servers.port(), await servers.port()];
    datagrams.on("message", (text, from) => datagrams.send(text, from.port, from.address));
    await once(datagrams.bind(0, "127.0.0.1"), "listening");
    const ports = { port, listedPort, udpPort: datagrams.address().port };
    return await runProbes(scratch, { file, socket, abstractSocket, ...ports, pid: process.pid }, servers);
  } finally {
    servers.close();
    datagrams.close();
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
