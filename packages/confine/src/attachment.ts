import type { Ending } from "@paddock/cli";
import type { Credential } from "@paddock/proxy";
import type { Policy, Tier, Wiring } from "@paddock/sandbox";
import type { Host } from "./host.ts";
import type { Request } from "./request.ts";
import type { Workplace } from "./workplace.ts";

/** A run that is about to start. */
export interface Run extends Wiring {
  policy: Policy;
  request: Request;
  place: Workplace;
  host: Host;
  tier: Tier;
  /** Ports of the host's 127.0.0.1 that stay open when the network is narrowed. */
  servicePorts?: readonly number[];
  /** What the proxy sends to its hosts, in place of a placeholder that the sandbox holds. */
  credentials?: readonly Credential[];
  /** Hears, once the command has ended, of the hosts that it was refused. */
  onRefused?: (hosts: string[]) => void;
}

/** Something that lasts as long as a run, such as its proxy. It starts what it needs, calls `next`, and clears up. */
export type Attachment = (run: Run, next: (run: Run) => Promise<Ending>) => Promise<Ending>;
