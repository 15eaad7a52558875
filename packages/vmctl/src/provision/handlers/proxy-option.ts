import { t, UsageError } from "@paddock/cli";
import type { Proxies } from "../../config/types.ts";
import { toProxyUrl } from "../../config/values.ts";

/** What `--proxychains` puts in the place of the config's proxies. */
export function proxiesFrom(option: string | undefined): Proxies | undefined {
  if (option === undefined) return undefined;
  const proxychains = option.trim() ? toProxyUrl(option.trim()) : null;
  if (proxychains !== undefined) return { proxychains, httpProxy: null };
  throw new UsageError("--proxychains", t`is not a proxy's URL`, t`write it like socks5://127.0.0.1:1080`);
}
