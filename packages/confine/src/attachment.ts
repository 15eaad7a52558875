import type { Ending } from "@paddock/cli";
import type { Policy, Tier, Wiring } from "@paddock/sandbox";
import type { Host } from "./host.ts";
import type { Request } from "./request.ts";

/** A credential that the proxy sends to its hosts, while the sandbox holds only a placeholder. */
export interface LentCredential {
  /** The variable that holds the placeholder. */
  variable: string;
  hosts: readonly string[];
  value: string;
}

/** A run that is about to start. */
export interface Run extends Wiring {
  policy: Policy;
  request: Request;
  host: Host;
  tier: Tier;
  /** Ports of the host's 127.0.0.1 that stay open when the network is narrowed. */
  servicePorts?: readonly number[];
  credentials?: readonly LentCredential[];
  /** Hears, once the command has ended, of the hosts that it was refused. */
  onRefused?: (hosts: string[]) => void;
}

/** Something that lasts as long as a run, such as its proxy. It starts what it needs, calls `next`, and clears up. */
export type Attachment = (run: Run, next: (run: Run) => Promise<Ending>) => Promise<Ending>;
