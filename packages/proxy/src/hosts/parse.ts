import { Failure, t } from "@paddock/cli";
import { type Block, blockOf, isAddress } from "./address.ts";
import { HOST_SETS } from "./sets.ts";
import { canonicalHost, parseAuthority, portOf, splitPort, type Target } from "./target.ts";

/** One name, the names that end in `suffix` (which begins with a dot, or is empty for all), or addresses. */
export type HostPattern = { name: string } | { suffix: string } | { block: Block };

export interface HostRule {
  /** The word of the list that it comes from, which may be the name of a set. */
  word: string;
  pattern: HostPattern;
  ports: readonly [first: number, last: number];
}

export type HostList = readonly HostRule[];

const MAX_WORDS = 10_000;
const ALL_PORTS = [1, 65535] as const;

function portsOf(word: string, text: string | undefined): HostRule["ports"] {
  if (text === undefined || text === "*") return ALL_PORTS;
  const ends = text.split("-").map(portOf);
  const [first, last] = [ends[0], ends.at(-1)];
  if (ends.length <= 2 && first && last && first <= last) return [first, last];
  throw new Failure(word, t`a port is a number from 1 to 65535, or a range such as 8000-8100`);
}

function hostOf(word: string, text: string): string {
  const host = canonicalHost(text);
  if (!host) throw new Failure(word, t`not a host name, an address or the name of a set`);
  // People and programs disagree on what 010.0.0.1 means, and 8080 is more likely meant as a port.
  if (isAddress(host) && !text.includes(":") && host !== text)
    throw new Failure(word, t`an IPv4 address is four decimal numbers, and this one could be taken for ${host}`);
  return host;
}

function rangeOf(word: string, address: string, prefixText: string): HostPattern {
  const host = hostOf(word, address);
  if (!isAddress(host)) throw new Failure(word, t`a host list takes no paths`, t`write ${host}`);
  const width = address.includes(":") ? 128 : 32;
  const prefix = Number(prefixText) - (host.includes(":") ? 0 : width - 32);
  if (!/^\d+$/.test(prefixText) || Number(prefixText) > width || prefix < 0)
    throw new Failure(word, t`not a range of addresses such as 10.1.0.0/16`);
  return { block: blockOf(host, prefix) };
}

function patternsOf(word: string, text: string): HostPattern[] {
  if (text === "*") return [{ suffix: "" }];
  const range = /^([^/]*)\/(.*)$/.exec(text.replace(/^\[(.*)\]/, "$1"));
  if (range) return [rangeOf(word, range[1] ?? "", range[2] ?? "")];
  if (text.includes("*", 1) || /^(\*[^.]|\.)/.test(text))
    throw new Failure(word, t`a wildcard stands for the first part of a name, as in *.example.com`);
  const host = hostOf(word, text.replace(/^\*\./, ""));
  if (text.startsWith("*.")) {
    if (isAddress(host)) throw new Failure(word, t`not a range of addresses such as 10.1.0.0/16`);
    return [{ suffix: `.${host}` }];
  }
  if (host === "localhost") return [{ name: host }, { block: blockOf("127.0.0.1") }, { block: blockOf("::1") }];
  return [isAddress(host) ? { block: blockOf(host) } : { name: host }];
}

function rulesOf(word: string): HostRule[] {
  const lower = word.toLowerCase();
  if (Object.hasOwn(HOST_SETS, lower)) return parseHosts(HOST_SETS[lower] ?? "").map((rule) => ({ ...rule, word }));
  if (word.includes("@")) throw new Failure(word.replace(/.*@/, "...@"), t`a host list takes no logins`);
  const inUrl = /^[a-z][a-z\d+.-]*:\/\/([^/?#]*)/i.exec(word)?.[1];
  if (inUrl !== undefined) throw new Failure(word, t`a host list takes no URLs`, t`write ${inUrl || "example.com"}`);
  if (/^[a-z][\w-]*$/.test(lower) && lower !== "localhost")
    throw new Failure(
      word,
      t`no set of hosts has that name`,
      t`the sets are ${Object.keys(HOST_SETS).join(", ")}; for a host of that name, add a dot or a port: ${word}:443`,
    );
  const [host, portText] = splitPort(word);
  const patterns = patternsOf(word, host);
  const ports = portsOf(word, portText);
  return patterns.map((pattern) => ({ word, pattern, ports }));
}

/** The words of a host list, which commas or white space keep apart. */
export const hostWords = (list: string | readonly string[]): string[] =>
  [list].flat().flatMap((text) => text.split(/[\s,]+/).filter(Boolean));

/** Reads a host list. A bad word is a `Failure` with that word as its subject. */
export function parseHosts(list: string | readonly string[]): HostList {
  const words = hostWords(list);
  if (words.length > MAX_WORDS) throw new Failure("", t`a host list holds at most ${MAX_WORDS} words`);
  return words.flatMap(rulesOf);
}

/** What a person means by `HOST`, `HOST:PORT` or a URL. With no port, it is the scheme's, or else 443. */
export function parseTarget(text: string): Target | undefined {
  const [, scheme = "", authority = text] = /^([a-z][a-z\d+.-]*):\/\/(?:[^/?#]*@)?([^/?#]*)/i.exec(text) ?? [];
  return parseAuthority(authority, /^(http|ws)$/i.test(scheme) ? 80 : /ssh$/i.test(scheme) ? 22 : 443);
}
