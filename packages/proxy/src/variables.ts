import { ruleFor } from "./hosts/match.ts";
import type { HostList } from "./hosts/parse.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

/**
 * The variables that send a client through the proxy at `url`. Its loopback stays direct, for its own servers, unless
 * `named` holds a loopback address: NO_PROXY has no way to except a port.
 */
export function proxyVariables(url: string, named: HostList): Record<string, string> {
  const exact = named.filter(({ pattern }) => !("suffix" in pattern));
  const isNamed = (host: string) => exact.some((rule) => ruleFor([rule], { host, port: rule.ports[0] }));
  const direct = LOOPBACK.filter((host) => !isNamed(host));
  // ALL_PROXY is no SOCKS URL, because Python's httpx then fails without an extra package.
  const settings = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: direct.join(",") };
  return {
    ...settings,
    ...Object.fromEntries(Object.entries(settings).map(([name, value]) => [name.toUpperCase(), value])),
    // These would otherwise come from a program's own settings, which win over the variables above.
    npm_config_proxy: url,
    npm_config_https_proxy: url,
    npm_config_noproxy: settings.no_proxy,
    PIP_PROXY: url,
    CARGO_HTTP_PROXY: url,
    YARN_HTTP_PROXY: url,
    YARN_HTTPS_PROXY: url,
    NODE_USE_ENV_PROXY: "1",
  };
}
