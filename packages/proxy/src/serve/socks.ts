import type { Duplex } from "node:stream";
import type { Context } from "../context.ts";
import type { Target } from "../hosts/target.ts";
import { admits } from "./login.ts";
import * as socks from "./socks-format.ts";
import { dismiss, take } from "./streams.ts";

const { METHOD, REPLY, endOfCounted } = socks;

export const socksReply = (outcome: keyof typeof REPLY): Buffer => socks.message(REPLY[outcome]);

function turnAway(client: Duplex, words: Buffer): undefined {
  dismiss(client, words);
}

/** Takes a SOCKS5 client up to its request, and gives that. A client that gets no further has been answered. */
export async function socksRequest(context: Pick<Context, "token">, client: Duplex): Promise<Target | undefined> {
  const greeting = await take(client, (bytes) => endOfCounted(bytes, 1));
  const offered = greeting.subarray(2, endOfCounted(greeting, 1));
  const method = context.token === undefined && offered.includes(METHOD.open) ? METHOD.open : METHOD.login;
  if (!offered.includes(method)) return turnAway(client, Buffer.of(socks.VERSION, METHOD.none));
  client.write(Buffer.of(socks.VERSION, method));

  if (method === METHOD.login) {
    const login = await take(client, (bytes) => endOfCounted(bytes, endOfCounted(bytes, 1)));
    const countAt = endOfCounted(login, 1) as number;
    if (!admits(context, login.subarray(countAt + 1, endOfCounted(login, countAt))))
      return turnAway(client, Buffer.of(socks.LOGIN_VERSION, REPLY.failed));
    client.write(Buffer.of(socks.LOGIN_VERSION, REPLY.done));
  }

  const request = await take(client, socks.lengthOfMessage);
  if (request[1] !== socks.CONNECT) return turnAway(client, socks.message(REPLY.badCommand));
  return socks.targetOfMessage(request) ?? turnAway(client, socks.message(REPLY.badAddress));
}
