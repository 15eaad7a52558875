import { readFileSync, rmSync } from "node:fs";
import { Failure, t } from "@paddock/cli";
import type { Driver } from "../driver.ts";
import { machinePath } from "../records.ts";
import { socketPath } from "../socket-path.ts";
import {
  type Answer,
  type Duties,
  type Order,
  readDuties,
  type Unmounted,
  upstreamSettings,
  writeDuties,
} from "./duties.ts";
import { hasEnded, isHeld, killHolder, pause, startHolder, uptime } from "./holder.ts";
import { KEEPER_SCRIPT } from "./script.ts";

const MOST_STARTS = 3;
const PATIENCE_MS = 180_000;
const PEEK_MS = 2000;

const lockOf = (name: string): string => machinePath(name, "keeper.pid");

/** Undefined where no keeper answers. */
function send(name: string, order: Order, milliseconds: number): Promise<Answer | undefined> {
  const { connect }: typeof import("node:net") = require("node:net");
  return new Promise((resolve) => {
    let text = "";
    const socket = connect(socketPath(name, "keeper")).setEncoding("utf8");
    socket.setTimeout(milliseconds, () => socket.destroy()).write(`${JSON.stringify(order)}\n`);
    socket.on("data", (chunk) => (text += chunk)).on("error", () => {});
    socket.on("close", () => resolve(text.endsWith("\n") ? JSON.parse(text) : undefined));
  });
}

async function tell(name: string, order: Order): Promise<Answer> {
  const log = machinePath(name, "keeper.log");
  const end = uptime() + PATIENCE_MS;
  for (let starts = 0; uptime() < end; await pause(15)) {
    if (!isHeld(lockOf(name))) {
      if (++starts > MOST_STARTS) break;
      await startHolder(lockOf(name), log, { argv: [process.execPath, KEEPER_SCRIPT, name, lockOf(name)] });
    }
    const answer = await send(name, order, PATIENCE_MS);
    if (answer?.problem) throw new Failure(answer.subject ?? name, answer.problem);
    if (answer) return answer;
  }
  const lastWords = readFileSync(log, "utf8").trim().split("\n").at(-1);
  throw new Failure(name, lastWords || t`the machine's keeper does not answer`, t`run \`vmctl restart ${name}\``);
}

/** Like `keep`, but returns the shares that the guest could not mount. For `hangUp`, see `Order`. */
export async function keepMost(name: string, duties: Duties, hangUp = false): Promise<Unmounted[]> {
  writeDuties(name, { ...readDuties(name), ...duties });
  return (await tell(name, { upstream: duties.net && upstreamSettings(), hangUp })).unmounted ?? [];
}

/** Starts the machine's keeper if need be, and returns once the duties are in force. One that is left out stays. */
export async function keep(name: string, duties: Duties): Promise<void> {
  const [first] = await keepMost(name, duties);
  if (first) throw new Failure(first.target, first.problem);
}

/** Starts the keeper of a running machine again, if it has died. Meanwhile, whoever uses a share waits. */
export async function reviveKeeper(name: string): Promise<void> {
  if (!isHeld(lockOf(name)) && readDuties(name)) await tell(name, { isRollCall: true });
}

/** `Driver.peek` for a VM. The keeper's line to the guest is open already, which spares a session of ssh. */
export const peekThroughKeeper: Driver["peek"] = async (name, patterns) =>
  (await send(name, { isRollCall: true, peek: patterns }, PEEK_MS))?.files;

export async function stopKeeper(name: string): Promise<void> {
  const lock = lockOf(name);
  rmSync(machinePath(name, "keeper.json"), { force: true });
  if (isHeld(lock)) await send(name, { shouldEnd: true }, 2000);
  if (!(await hasEnded(lock, 2000))) await killHolder(lock, lock);
  for (const kind of ["keeper", "proxy"]) rmSync(socketPath(name, kind), { force: true });
}
