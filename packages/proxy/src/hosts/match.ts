import { type AddressKind, blockOf, holds, isAddress, kindOf } from "./address.ts";
import { type HostList, type HostPattern, type HostRule, parseHosts } from "./parse.ts";
import { HOST_SETS } from "./sets.ts";
import { type Target, wordFor } from "./target.ts";

/**
 * What a proxy lets through: a list; everything; or everything but the host itself and link-local addresses, less
 * those that `plus` names.
 */
export type Reach = HostList | "everything" | { beyondHost: true; plus?: HostList };

function covers(outer: HostPattern, inner: HostPattern): boolean {
  if ("block" in outer) return "block" in inner && holds(outer.block, inner.block);
  if ("name" in outer) return "name" in inner && outer.name === inner.name;
  return !("block" in inner) && ("name" in inner ? inner.name : inner.suffix).endsWith(outer.suffix);
}

/** The first rule that names a target. A name that it allows must still resolve to an address that is allowed. */
export function ruleFor(list: HostList, { host, port }: Target): HostRule | undefined {
  const wanted = isAddress(host) ? { block: blockOf(host) } : { name: host };
  return list.find(({ pattern, ports }) => ports[0] <= port && port <= ports[1] && covers(pattern, wanted));
}

function isWithin({ pattern, ports }: HostRule, outer: HostList): boolean {
  const spans = outer.filter((rule) => covers(rule.pattern, pattern)).map((rule) => rule.ports);
  let next = ports[0];
  for (const [first, last] of spans.sort((a, b) => a[0] - b[0])) if (first <= next && last >= next) next = last + 1;
  return next > ports[1];
}

/** The words of `inner` that allow something that `outer` does not. With none, `inner` only narrows. */
export const wordsBeyond = (inner: HostList, outer: HostList): string[] => [
  ...new Set(inner.filter((rule) => !isWithin(rule, outer)).map((rule) => rule.word)),
];

/** Whether a target may be looked up at all. */
export const allowsName = (reach: Reach, target: Target): boolean =>
  reach === "everything" || "beyondHost" in reach || ruleFor(reach, target) !== undefined;

/** What keeps an allowed name from an address that it leads to, if anything. `own` are the host's addresses. */
export function obstacleAt(
  reach: Reach,
  address: Target,
  own: Pick<ReadonlySet<string>, "has">,
): Exclude<AddressKind, "public"> | "own" | undefined {
  if (reach === "everything" || ruleFor("beyondHost" in reach ? (reach.plus ?? []) : reach, address)) return undefined;
  const kind = kindOf(address.host);
  if (kind === "loopback" || kind === "link-local") return kind;
  if (own.has(address.host)) return "own";
  return kind === "private" && !("beyondHost" in reach) ? kind : undefined;
}

let sets: HostList | undefined;

/** The word to add to a list so that it names a target: a set where one holds it, since its other hosts come next. */
export function wordThatAllows(target: Target): string {
  sets ??= parseHosts(Object.keys(HOST_SETS));
  return ruleFor(sets, target)?.word ?? wordFor(target);
}
