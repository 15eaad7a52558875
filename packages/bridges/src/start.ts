import type { BridgeOptions, Bridges } from "./options.ts";

export async function startBridges(_options: BridgeOptions): Promise<Bridges> {
  throw new Error("the bridges are not built yet");
}
