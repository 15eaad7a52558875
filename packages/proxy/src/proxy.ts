import type { ProxyOptions, ProxyServer } from "./options.ts";

export function createProxy(_options: ProxyOptions): ProxyServer {
  throw new Error("the proxy is not built yet");
}
