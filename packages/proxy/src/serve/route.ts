import { lookup } from "node:dns/promises";
import { setTimeout as after } from "node:timers/promises";
import { t } from "@paddock/cli";
import { type Context, once } from "../context.ts";
import { isAddress } from "../hosts/address.ts";
import { allowsName, obstacleAt, wordThatAllows } from "../hosts/match.ts";
import { canonicalHost, isLoopback, showTarget, type Target, wordFor } from "../hosts/target.ts";
import type { Upstream } from "../upstream.ts";
import { ownAddresses } from "./own-addresses.ts";
import { Rejection } from "./rejection.ts";

/** An allowed way to a target: the addresses that were checked, or the user's proxy. */
export type Route = { target: Target } & ({ addresses: string[]; upstream?: undefined } | { upstream: Upstream });

const FRESH_MS = 2000;
const UPSTREAM_LOOKUP_MS = 1500;

const noMemory = () => ({
  since: performance.now(),
  names: new Map<string, Promise<string[]>>(),
  own: once(ownAddresses),
});
let memory = noMemory();

/** A package manager opens dozens of connections at once, and each look-up would wait for one of four threads. */
function recent(): typeof memory {
  if (performance.now() - memory.since > FRESH_MS) memory = noMemory();
  return memory;
}

async function lookUp(name: string): Promise<string[]> {
  const found = await lookup(name, { all: true });
  return found.sort((a, b) => a.family - b.family).flatMap(({ address }) => canonicalHost(address) ?? []);
}

function addressesOf(host: string): string[] | Promise<string[]> {
  if (isAddress(host)) return [host];
  if (host === "localhost") return ["127.0.0.1", "::1"];
  const { names } = recent();
  const addresses = names.get(host) ?? lookUp(host);
  names.set(host, addresses);
  return addresses;
}

/** Behind a proxy there is often no name service at all, so no answer is no obstacle. */
const addressesIfKnown = (host: string): Promise<string[]> =>
  Promise.race([addressesOf(host), after(UPSTREAM_LOOKUP_MS, [], { ref: false })]).catch(() => []);

function refusal(context: Context, target: Target, reason: string, word: string): Rejection {
  context.refusals.add(target, reason, word);
  return new Rejection(403, `${showTarget(target)} ${reason} (${word} in the host list would allow it)`);
}

const REASONS = {
  loopback: (address: string) => t`leads to the loopback address ${address}`,
  "link-local": (address: string) => t`leads to the link-local address ${address}`,
  private: (address: string) => t`leads to the private address ${address}`,
  own: (address: string) => t`leads to this machine's own address ${address}`,
};

/** Decides whether and how a target is reached. A name that is not allowed is not looked up, as that would be a leak. */
export async function routeTo(context: Context, target: Target, isPlain: boolean): Promise<Route> {
  const { reach } = context;
  if (!allowsName(reach, target)) throw refusal(context, target, t`is not on the list`, wordThatAllows(target));
  const upstream = isLoopback(target.host) ? undefined : context.upstreamFor(target, isPlain);
  if (upstream && reach === "everything") return { target, upstream };
  const found = await (upstream ? addressesIfKnown(target.host) : addressesOf(target.host));
  const own = { has: (address: string) => recent().own().has(address) };
  const checked = found.map((host) => ({ host, obstacle: obstacleAt(reach, { host, port: target.port }, own) }));
  const addresses = checked.filter(({ obstacle }) => !obstacle).map(({ host }) => host);
  const barred = checked.find(({ obstacle }) => obstacle);
  // An upstream picks among the addresses by itself.
  if (barred?.obstacle && (upstream || addresses.length === 0))
    throw refusal(context, target, REASONS[barred.obstacle](barred.host), wordFor({ ...target, host: barred.host }));
  if (upstream) return { target, upstream };
  if (addresses.length === 0) throw new Rejection(502, `${target.host} has no address`);
  return { target, addresses };
}
