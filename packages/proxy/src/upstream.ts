import { Failure, t } from "@paddock/cli";
import { isAddress } from "./hosts/address.ts";
import { ruleFor } from "./hosts/match.ts";
import { type HostList, hostWords, parseHosts } from "./hosts/parse.ts";
import { parseAuthority, splitPort, type Target } from "./hosts/target.ts";
import type { Variables } from "./options.ts";

/** A proxy of the user's that connections go on through. */
export interface Upstream extends Target {
  protocol: "http" | "https" | "socks4" | "socks5";
  login?: { user: Buffer; password: Buffer };
}

/** Picks the upstream, if any, for a plain HTTP request or for a tunnel. */
export type ChooseUpstream = (target: Target, isPlain: boolean) => Upstream | undefined;

const SCHEMES = new Map<string, [Upstream["protocol"], number]>([
  ["http", ["http", 80]],
  ["https", ["https", 443]],
  ["socks", ["socks5", 1080]],
  ["socks4", ["socks4", 1080]],
  ["socks4a", ["socks4", 1080]],
  ["socks5", ["socks5", 1080]],
  ["socks5h", ["socks5", 1080]],
]);

const unescaped = (text: string): Buffer =>
  Buffer.from(
    Buffer.from(text)
      .toString("latin1")
      .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    "latin1",
  );

/** Reads a proxy's URL. An error names `source` and never the URL, which may hold a login. */
export function parseUpstream(url: string, source: string): Upstream {
  const [, scheme = "http", user, password = "", authority = ""] =
    /^(?:([a-z\d]+):\/\/)?(?:([^:]*)(?::(.*))?@)?([^/@]*)\/?$/i.exec(url.trim()) ?? [];
  const [protocol, usualPort] = SCHEMES.get(scheme.toLowerCase()) ?? [];
  const target = parseAuthority(authority, usualPort);
  if (!protocol || !target)
    throw new Failure(source, t`not the URL of a proxy`, t`write it as http://, https:// or socks5://, then HOST:PORT`);
  const login = user === undefined ? undefined : { user: unescaped(user), password: unescaped(password) };
  return { protocol, ...target, ...(login && { login }) };
}

/** NO_PROXY as most programs read it: a name stands for its subdomains too, and what makes no sense is passed over. */
function exemptions(text: string): HostList {
  return hostWords(text).flatMap((word) => {
    const [typed, port = "*"] = splitPort(word);
    const host = typed.replace(/^\*?\./, "");
    const isName = !/[*/]/.test(host) && !isAddress(host);
    try {
      return parseHosts(isName ? [`${host}:${port}`, `*.${host}:${port}`] : word);
    } catch {
      return [];
    }
  });
}

export function upstreamsOf(env: Variables, given: string | false | undefined): ChooseUpstream {
  if (given === false) return () => undefined;
  if (given !== undefined) {
    const upstream = parseUpstream(given, t`the upstream proxy`);
    return () => upstream;
  }
  function firstOf(...names: string[]): Upstream | undefined {
    const name = names.flatMap((lower) => [lower, lower.toUpperCase()]).find((either) => env[either]?.trim());
    return name ? parseUpstream(env[name] ?? "", name) : undefined;
  }
  const forPlain = firstOf("http_proxy", "all_proxy");
  const forTunnels = firstOf("https_proxy", "all_proxy", "http_proxy");
  const exempt = env.no_proxy || env.NO_PROXY || "";
  if (!forTunnels || hostWords(exempt).includes("*")) return () => undefined;
  let direct: HostList | undefined;
  return (target, isPlain) => {
    direct ??= exemptions(exempt);
    if (ruleFor(direct, target)) return undefined;
    return isPlain || target.port === 80 ? forPlain : forTunnels;
  };
}
