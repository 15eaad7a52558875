import { type BridgeCheck, checkBridges, readAllowed } from "@paddock/bridges";
import { toFailure } from "@paddock/cli";
import { readHost } from "../host.ts";
import { usersConfig, withUsersFile } from "../settings/configure.ts";

/** The bridges as the user's config sets them up. */
export async function checkOwnBridges(): Promise<BridgeCheck[]> {
  try {
    const [config] = await withUsersFile(usersConfig(), readHost());
    return await checkBridges({ settings: config?.bridges }, readAllowed(config?.allow ?? [], config?.bridges));
  } catch (error) {
    return [{ name: "settings", verdict: "FAILED", detail: toFailure(error).message }];
  }
}
