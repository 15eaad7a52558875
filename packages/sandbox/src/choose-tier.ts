import { Failure } from "@paddock/cli";
import type { Tier } from "./tier.ts";

/** The strongest tier that this host allows. Throws a Failure where none can keep the promises. */
export function chooseTier(): Tier {
  throw new Failure("sandbox", "no tier can keep the promises on this host");
}
