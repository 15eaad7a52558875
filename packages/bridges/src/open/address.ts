import { Failure, t } from "@paddock/cli";

const LONGEST_URL = 8192;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const REDIRECT_PARAMETERS = ["redirect_uri", "redirect_url", "callback_url", "callback", "return_url"];
const FIRST_FREE_PORT = 1024;

const parse = (text: string, base?: URL): URL | undefined =>
  URL.canParse(text, base?.href) ? new URL(text, base) : undefined;

export const isLoopback = (url: URL): boolean => LOOPBACK.includes(url.hostname);

/** An address that may be put to the user. What is shown and opened is its `href`, which is ASCII with no control. */
export function webAddress(text: string): URL {
  const url = parse(text);
  if (!url || !["http:", "https:"].includes(url.protocol))
    throw new Failure("", t`only http and https addresses are opened`);
  if (url.href.length > LONGEST_URL) throw new Failure("", t`the address is longer than ${LONGEST_URL} characters`);
  if (url.username || url.password) throw new Failure("", t`an address with a login in it is not opened`);
  // The URL standard allows quotes and the like in a name, which no real host has.
  if (!/^([\w.-]{1,253}|\[[\da-f:]+\])$/.test(url.hostname)) throw new Failure("", t`the address has no valid host`);
  return url;
}

/** Where a login sends the browser when it is done. */
export interface Callback {
  url: URL;
  port: number;
  /** What the login's server must echo. */
  state: string | null;
}

/** The redirect to localhost that an address asks for, if any. */
export function callbackOf({ searchParams }: URL): Callback | undefined {
  const url = REDIRECT_PARAMETERS.map((name) => parse(searchParams.get(name) ?? "")).find(
    (found) => found?.protocol === "http:" && isLoopback(found) && Number(found.port) >= FIRST_FREE_PORT,
  );
  return url && { url, port: Number(url.port), state: searchParams.get("state") };
}

/** `target` as an address of the same server as `from`. Undefined where it leads elsewhere. */
export function onSameServer(target: string, from: URL): URL | undefined {
  const url = parse(target, from);
  return url?.protocol === "http:" && isLoopback(url) && url.port === from.port ? url : undefined;
}
