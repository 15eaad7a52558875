import type { Duplex } from "node:stream";
import { isAddress } from "../hosts/address.ts";
import { showTarget, type Target } from "../hosts/target.ts";
import type { Upstream } from "../upstream.ts";
import { headOf } from "./headers.ts";
import { Rejection } from "./rejection.ts";
import * as socks from "./socks-format.ts";
import { take } from "./streams.ts";

const MAX_REPLY = 64 * 1024;
const SOCKS4_GRANTED = 90;

const socksError = (code: number | undefined, target: Target): Rejection =>
  new Rejection(502, `the upstream proxy answered with SOCKS error ${code} for ${showTarget(target)}`);

export const badLogin = (): Rejection => new Rejection(502, "the upstream proxy wants a login, or another one");

/** The header that logs in to an HTTP proxy, as a name and a value. */
export const loginHeader = ({ login }: Upstream): string[] =>
  login
    ? [
        "Proxy-Authorization",
        `Basic ${Buffer.concat([login.user, Buffer.from(":"), login.password]).toString("base64")}`,
      ]
    : [];

// Nothing of the upstream's reply but its status goes on, since an error page may quote the login.
async function askHttp(socket: Duplex, upstream: Upstream, target: Target): Promise<void> {
  const authority = showTarget(target);
  socket.write(headOf(`CONNECT ${authority} HTTP/1.1`, ["Host", authority, ...loginHeader(upstream)]));
  const reply = await take(socket, (bytes) => {
    const end = /\r?\n\r?\n/.exec(bytes.toString("latin1"));
    if (bytes.length > MAX_REPLY && !end) socket.destroy();
    return end ? end.index + end[0].length : undefined;
  });
  const status = /^HTTP\/1\.\d (\d{3})/.exec(reply.toString("latin1", 0, 12))?.[1];
  if (status === "407") throw badLogin();
  if (!status?.startsWith("2"))
    throw new Rejection(502, `the upstream proxy answered ${status ?? "nonsense"} for ${authority}`);
}

async function askSocks4(socket: Duplex, { login }: Upstream, { host, port }: Target): Promise<void> {
  const isNumbers = isAddress(host) && !host.includes(":");
  // The address 0.0.0.1 says that a name follows.
  const address = (isNumbers ? host : "0.0.0.1").split(".").map(Number);
  const head = Buffer.of(4, socks.CONNECT, port >> 8, port & 255, ...address, ...(login?.user ?? []), 0);
  socket.write(isNumbers ? head : Buffer.concat([head, Buffer.from(`${host}\0`)]));
  const [, code] = await take(socket, () => 8);
  if (code !== SOCKS4_GRANTED) throw socksError(code, { host, port });
}

async function askSocks5(socket: Duplex, { login }: Upstream, target: Target): Promise<void> {
  const { open, login: byLogin } = socks.METHOD;
  socket.write(login ? Buffer.of(socks.VERSION, 2, open, byLogin) : Buffer.of(socks.VERSION, 1, open));
  const [version, method] = await take(socket, () => 2);
  if (version !== socks.VERSION) throw new Rejection(502, "the upstream proxy does not speak SOCKS5");
  if (login && method === byLogin) {
    socket.write(Buffer.concat([Buffer.of(socks.LOGIN_VERSION), ...[login.user, login.password].map(socks.counted)]));
    if ((await take(socket, () => 2))[1] !== 0) throw badLogin();
  } else if (method !== open) throw badLogin();
  socket.write(socks.message(socks.CONNECT, target));
  const [, code] = await take(socket, socks.lengthOfMessage);
  if (code !== socks.REPLY.done) throw socksError(code, target);
}

/** Turns a connection to the user's proxy into one to the target. */
export const tunnelThrough = (socket: Duplex, upstream: Upstream, target: Target): Promise<void> =>
  ({ http: askHttp, https: askHttp, socks4: askSocks4, socks5: askSocks5 })[upstream.protocol](
    socket,
    upstream,
    target,
  );
