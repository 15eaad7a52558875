import { networkInterfaces } from "node:os";
import { procText } from "@paddock/sys";
import { canonicalHost } from "../hosts/target.ts";

/** The addresses at which this machine itself answers. */
export function ownAddresses(): Set<string> {
  const running = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  // Node leaves out an interface with no carrier, such as an idle docker0, whose address answers all the same.
  const four = procText("net/fib_trie").match(/[\d.]+(?=\n(?: +\/.*\n)*? +\/32 host LOCAL)/g) ?? [];
  const six = (procText("net/if_inet6").match(/^[\da-f]{32}/gm) ?? []).map((hex) => hex.replace(/.{4}(?!$)/g, "$&:"));
  return new Set([...running, ...four, ...six].flatMap((address) => canonicalHost(address) ?? []));
}
