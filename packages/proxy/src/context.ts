import type { Duplex } from "node:stream";
import type { Reach } from "./hosts/match.ts";
import type { Credential } from "./options.ts";
import type { Refusals } from "./refusals.ts";
import type { Authority } from "./tls/authority.ts";
import type { Roots } from "./tls/roots.ts";
import type { ChooseUpstream } from "./upstream.ts";

/** What the parts of one proxy share. */
export interface Context {
  reach: Reach;
  credentials: readonly Credential[];
  /** The password that clients must give, if any. */
  token: string | undefined;
  upstreamFor: ChooseUpstream;
  refusals: Refusals;
  roots(): Roots;
  authority(): Promise<Authority>;
  /** Counts a connection, and ends it with the proxy. Past the limit, or after that end, it is ended at once. */
  hold<Socket extends Duplex>(socket: Socket): Socket;
}

/** A function that does its work at the first call, and gives the same result afterwards. */
export function once<Result extends object>(make: () => Result): () => Result {
  let result: Result | undefined;
  return () => {
    result ??= make();
    return result;
  };
}
