import { Failure, t } from "@paddock/cli";
import type { Proxies, Vm } from "../config/types.ts";

/** What holds for one run. An agent's setting overrides its VM's, and `--proxychains` overrides both. */
export async function proxiesOf(vm: Vm, agent?: Proxies, typed?: string): Promise<Proxies> {
  const either = <Key extends keyof Proxies>(key: Key) => (agent && agent[key] !== undefined ? agent : vm)[key];
  let proxychains = either("proxychains");
  if (typed !== undefined) {
    proxychains = /^(none)?$/i.test(typed.trim()) ? null : (await import("../config/values.ts")).toProxyUrl(typed);
    if (proxychains === undefined) throw new Failure("--proxychains", t`is not the URL of a proxy`);
  }
  const httpProxy = either("httpProxy");
  if (proxychains && httpProxy) {
    throw new Failure(vm.name, t`both proxychains and http_proxy are set`, t`keep one, or give --proxychains none`);
  }
  return { proxychains, httpProxy };
}
