import type { Ending } from "@paddock/cli";
import type { Policy, Tier } from "@paddock/sandbox";
import type { Host } from "./host.ts";
import type { Request } from "./request.ts";

/** A run that is about to start. */
export interface Run {
  policy: Policy;
  request: Request;
  host: Host;
  tier: Tier;
}

/** Something that lasts as long as a run, such as its proxy. It starts what it needs, calls `next`, and clears up. */
export type Attachment = (run: Run, next: (run: Run) => Promise<Ending>) => Promise<Ending>;
