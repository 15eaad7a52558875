import type { Proxies, Vm } from "../../config/types.ts";
import { proxiesOf } from "../../run/proxies.ts";

/** The proxies for downloads. A download needs only one, so `--proxychains` takes the place of either kind. */
export const downloadProxies = (vm: Vm, agent: Partial<Proxies>, typed: string | undefined): Promise<Proxies> =>
  proxiesOf(vm, { proxychains: agent.proxychains, httpProxy: typed === undefined ? agent.httpProxy : null }, typed);
