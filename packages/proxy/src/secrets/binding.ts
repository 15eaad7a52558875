import { Failure, t } from "@paddock/cli";
import { touchesLoopback } from "../hosts/address.ts";
import { type HostList, parseHosts } from "../hosts/parse.ts";
import { HOST_SETS } from "../hosts/sets.ts";
import { knownSecret } from "./known.ts";

/** With no source it comes from the variable of its name. With no `hosts` it has the built-in ones, if any. */
export interface SecretDefinition {
  env?: string | undefined;
  keyring?: { service: string; account?: string | undefined } | undefined;
  command?: string[] | undefined;
  hosts?: string[] | undefined;
  headers?: string[] | undefined;
}

/** A host list that a secret may be bound to. Anyone can get a name under `*`, `*.com` or some of the sets. */
export function parseBinding(words: string | readonly string[]): HostList {
  const hosts = parseHosts(words);
  for (const { word, pattern, ports } of hosts) {
    const isWide = "suffix" in pattern && pattern.suffix.lastIndexOf(".") <= 0;
    if (isWide || Object.hasOwn(HOST_SETS, word.toLowerCase()))
      throw new Failure(word, t`too wide for a secret`, t`name the hosts that should get it`);
    // A sandbox that shares the loopback could listen at any other port, and be sent the value.
    if ("block" in pattern && touchesLoopback(pattern.block))
      if (ports[0] !== ports[1] || pattern.block.first !== pattern.block.last)
        throw new Failure(
          word,
          t`too wide for a secret`,
          t`name one loopback address and its port, as in 127.0.0.1:8080`,
        );
  }
  // For the same reason localhost stands for 127.0.0.1 alone.
  return hosts.filter(
    ({ word, pattern }) => !(/^localhost/i.test(word) && "block" in pattern && pattern.block.family === 6),
  );
}

/** The words of the hosts that a secret is bound to. It reads no value, so it serves `--explain` too. */
export const secretHosts = (name: string, definition?: SecretDefinition): string[] =>
  definition?.hosts ?? knownSecret(name)?.hosts ?? [];
