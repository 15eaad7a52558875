import { existsSync } from "node:fs";
import { Failure } from "@paddock/cli";
import { Doorway, HOSTS_LOOPBACK } from "../network/doorway.ts";
import { refuseNetworkStreams } from "../network/streams.ts";
import type { Tier } from "../tier.ts";
import { loginOf } from "./keychain-requests.ts";
import type { Mac } from "./mac.ts";
import { profileFor } from "./profile.ts";

/** For macOS. It runs no command until it has seen Seatbelt keep the promises on this host. */
export function seatbeltTier(mac: Mac): Tier {
  if (!existsSync(mac.sandboxExec)) {
    throw new Failure("cannot confine on this host", `${mac.sandboxExec} is missing`, "use a virtual machine");
  }
  return {
    name: "seatbelt",
    description: "a Seatbelt profile, which is checked before its first use",
    canHide: true,

    explain(policy) {
      const { text, parameters } = profileFor(policy, { badge: "confine.RUN", terminals: [] });
      return { profile: text.split("\n"), parameters, keychain: loginOf(policy, process.env) ?? "closed" };
    },

    async run(policy, wiring = {}) {
      refuseNetworkStreams(policy);
      await (await import("./self-check.ts")).checkOnce(mac, policy);
      const { runUnderSeatbelt } = await import("./run.ts");
      const doorway = new Doorway(HOSTS_LOOPBACK);
      return doorway
        .open(wiring)
        .then(() => runUnderSeatbelt(mac, policy))
        .finally(() => doorway.close());
    },
  };
}
