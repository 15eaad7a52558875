import type { Duplex } from "node:stream";
import type { Reach } from "./hosts/match.ts";
import type { HostList } from "./hosts/parse.ts";
import type { Target } from "./hosts/target.ts";

export type Variables = Readonly<Record<string, string | undefined>>;

/** A request that is about to get a credential. */
export interface CredentialUse {
  method: string;
  /** Parsed and normalised. The server gets exactly this path and query. */
  url: URL;
  /** In lower case, and with the placeholder still in them. */
  headers: Readonly<Record<string, string | string[] | undefined>>;
  /** All of it. A request with more than a megabyte, or with an encoded body, is refused unasked. */
  body: Buffer;
}

export interface Credential {
  /** For messages. */
  name: string;
  /** The real value, or a way to get it at its first use. */
  value: string | (() => Promise<string>);
  /** What the client holds in its stead. */
  placeholder: string;
  /** Where it may go. This does not widen the proxy's reach. */
  hosts: HostList;
  /** Headers to put it in, beside the usual ones. */
  headers?: readonly string[];
  /** Where this says no, `refuse` gets an empty body, and the real one streams whatever its size. */
  readsBody?: (use: Omit<CredentialUse, "body">) => boolean;
  /** Resolves to undefined to let a request pass, or to the reason that the client gets with status 403. It may take long. */
  refuse?: (use: CredentialUse) => Promise<string | undefined>;
}

export interface ProxyOptions {
  reach: Reach;
  credentials?: readonly Credential[];
  /** The user's variables, for the upstream proxy and the trusted roots. By default, this process's. */
  env?: Variables;
  /** The URL of a proxy to go through, in place of those that `env` names. False goes direct. */
  upstream?: string | false;
  /** Whether clients must log in. Wanted wherever others can connect: the login is in `variables`. */
  token?: boolean;
}

export interface Refusal extends Target {
  count: number;
  /** A phrase, such as "is not on the list". */
  reason: string;
  /** What to add to the host list to allow it. */
  word: string;
}

/** Files to write where the client can read them, and the variables that name them. They hold nothing secret. */
export interface Trust {
  /** The run's certificate authority, as PEM. */
  certificate: string;
  /** Contents by file name. */
  files: Record<string, string | Buffer>;
  variables: Record<string, string>;
}

export interface ProxyServer {
  /** Serves a connection that came some other way than `listen`. It should allow half-open use. */
  accept(client: Duplex): void;
  /** Listens on 127.0.0.1, by default at a free port, which it returns. */
  listen(port?: number): Promise<number>;
  listenAt(socketPath: string): Promise<void>;
  /** The proxy's URL, login included, for a client that finds it at this port and host. */
  url(port: number, host?: string): string;
  /** Every proxy variable for such a client. Set them over the user's own, which may hold a login. */
  variables(port: number, host?: string): Record<string, string>;
  /** What makes clients trust this proxy, given where they will find the files. Undefined without credentials. */
  trust(folder: string): Promise<Trust | undefined>;
  /** The first hundred targets that were refused, and how many requests went to others beyond those. */
  refusals(): { refused: Refusal[]; more: number };
  /** Stops listening and ends every connection. Nothing of the proxy keeps the process alive afterwards. */
  close(): void;
}
