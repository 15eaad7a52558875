import { isMac } from "@paddock/sys";
import { linuxHost } from "./linux-host.ts";
import { namespaceTier } from "./namespace-tier.ts";
import { thisMac } from "./seatbelt/mac.ts";
import { seatbeltTier } from "./seatbelt/tier.ts";
import { supervisorTier } from "./supervisor-tier.ts";
import type { Tier } from "./tier.ts";

/** The strongest tier that this host allows. Throws a Failure where none can keep the promises. */
export function chooseTier(): Tier {
  if (isMac) return seatbeltTier(thisMac);
  const { abi, bwrap } = linuxHost();
  return typeof bwrap === "string" ? supervisorTier(abi, bwrap) : namespaceTier(bwrap, abi);
}
