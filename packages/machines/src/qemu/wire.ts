import type { Socket } from "node:net";
import { obstacleAt, ownAddresses } from "@paddock/proxy";
import { splitFrames } from "../keeper/frames.ts";
import { judge, prohibition } from "./packets.ts";
import { connectToQemu, type Monitor } from "./qmp.ts";

const MOST_UNSENT = 8 * 2 ** 20;
const MOST_REMEMBERED = 10_000;
/** QEMU starts a process for each connection to the proxy. A guest that opens more must send its SYN again. */
const MOST_OPENINGS_A_SECOND = 64;
const MOST_PROXIED = 256;

export interface WireRules {
  isOpen(): boolean;
  /** How many connections the proxy has. */
  proxied(): number;
}

/** Each lets the keeper put frames on the wire. QEMU stops reading one for good when its first client leaves. */
async function inlet(name: string, monitor: Monitor, id: string, queue: string): Promise<Socket> {
  await monitor.run("object-del", { id }).catch(() => {});
  await monitor.run("object-add", {
    "qom-type": "filter-redirector",
    id,
    netdev: "net",
    queue,
    indev: id,
    position: "head",
  });
  return connectToQemu(name, id);
}

/**
 * Passes on the guest's frames that are allowed. QEMU hands every one to this process and keeps none, so without
 * a keeper the guest has no network at all.
 */
export async function guardWire(name: string, monitor: Monitor, rules: WireRules): Promise<void> {
  const outward = await inlet(name, monitor, "outward", "rx");
  const inward = await inlet(name, monitor, "inward", "tx");

  const verdicts = new Map<string, boolean>();
  let own: Set<string> | undefined;
  let [second, openings] = [0, 0];
  function forgetEachSecond(): void {
    if (second === Math.floor(process.uptime())) return;
    [second, openings, own] = [Math.floor(process.uptime()), 0, undefined];
    verdicts.clear();
  }
  function isOpenTo(host: string): boolean {
    own ??= ownAddresses();
    const isOpen = verdicts.get(host) ?? obstacleAt({ beyondHost: true }, { host, port: 0 }, own) === undefined;
    if (verdicts.size < MOST_REMEMBERED) verdicts.set(host, isOpen);
    return isOpen;
  }
  const mayOpen = (): boolean => ++openings <= MOST_OPENINGS_A_SECOND && rules.proxied() < MOST_PROXIED;

  function take(sized: Buffer): void {
    const frame = sized.subarray(4);
    const verdict = judge(frame, rules.isOpen() ? isOpenTo : undefined);
    if (outward.writableLength + inward.writableLength > MOST_UNSENT) return;
    if (verdict === "pass" || (verdict === "proxy" && mayOpen())) outward.write(sized);
    if (verdict !== "refuse") return;
    const answer = prohibition(frame);
    inward.write(Buffer.concat([Buffer.of(0, 0, 0, answer.length), answer]));
  }
  const split = splitFrames((bytes) => 4 + bytes.readUInt32BE(0), take);
  (await connectToQemu(name, "sent")).on("data", (chunk) => {
    forgetEachSecond();
    outward.cork();
    split(chunk);
    outward.uncork();
  });
}
