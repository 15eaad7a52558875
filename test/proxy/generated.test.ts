// Damaged input can name any host. So whatever the proxy dials here, it gets a server of the test, and it looks nothing up.
import { once } from "node:events";
import * as net from "node:net";
import { Duplex } from "node:stream";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { createProxy, parseHosts } from "../../packages/proxy/src/index.ts";
import { chunkSizes, inChunks, mutated } from "../fixtures/generated.ts";
import { listening, site } from "./servers.ts";

const wire = vi.hoisted(() => ({ port: 0, dialled: [] }));
vi.mock("node:dns/promises", () => ({ lookup: () => Promise.reject(new Error("no look-ups")) }));
vi.mock("../../packages/proxy/src/secrets/listener.ts", () => ({ requireHostsServer() {} }));
vi.mock("../../packages/proxy/src/serve/dial.ts", () => ({
  async dial(context, { addresses, target }) {
    wire.dialled.push(`${addresses}:${target.port}`);
    const socket = context.hold(net.connect({ host: "127.0.0.1", port: wire.port, allowHalfOpen: true }));
    await once(socket, "connect");
    return socket;
  },
}));

const LISTED = "127.0.0.1:4000";

/** A client that sends exactly these chunks, and leaves once `isDone` with what it has heard. */
function startProxy(options = {}) {
  const proxy = createProxy({ reach: parseHosts(LISTED), env: {}, token: true, ...options });
  onTestFinished(proxy.close);
  async function converse(chunks: Buffer[], isDone = (_heard) => true): Promise<string> {
    let heard = "";
    const client = new Duplex({
      read() {},
      write(chunk, _, done) {
        heard += chunk.toString("latin1");
        if (isDone(heard) && chunks.length === 0) client.push(null);
        done();
      },
      final(done) {
        done();
        client.destroy();
      },
    });
    const closed = new Promise((resolve) => client.on("close", resolve));
    proxy.accept(client);
    while (chunks.length > 0) await setImmediate(client.push(chunks.shift()));
    if (isDone(heard)) client.push(null);
    await closed;
    return heard;
  }
  return { converse, token: new URL(proxy.url(1)).password };
}

/** Each way to ask for a page at a port of 127.0.0.1. */
function requests(token, port = fc.constantFrom(4000, 4001)) {
  const login = `Proxy-Authorization: Basic ${btoa(`u:${token}`)}\r\n`;
  const headers = fc.subarray(["Accept-Encoding: br;q=1", "Connection: te, x", "X: y", "Expect: z"]);
  const bodies = ["\r\n", "Content-Length: 2\r\n\r\nhi", "Transfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n"];
  return fc.tuple(fc.nat(3), port, headers, fc.constantFrom(...bodies)).map(([way, at, lines, body]) => {
    const inner = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";
    const socks = (address) =>
      `\x05\x02\x00\x02\x01\x01u\x20${token}\x05\x01\x00${address}${String.fromCharCode(at >> 8, at & 255)}${inner}`;
    const rest = `${lines
      .filter((line) => !line.startsWith("Expect") || at !== 4000)
      .map((line) => `${line}\r\n`)
      .join("")}${body}`;
    const text = [
      `POST http://127.0.0.1:${at}/ HTTP/1.1\r\n${login}${rest}`,
      `CONNECT 127.0.0.1:${at} HTTP/1.1\r\n${login}\r\n${inner}`,
      socks("\x01\x7f\x00\x00\x01"),
      socks("\x03\x09127.0.0.1"),
    ][way];
    return Buffer.from(text, "latin1");
  });
}

test("a request by HTTP, CONNECT or SOCKS5 is served, however it is cut", async () => {
  wire.port = (await site()).port;
  const { converse, token } = startProxy();
  await fc.assert(
    fc.asyncProperty(requests(token, fc.constant(4000)), chunkSizes, async (bytes, sizes) => {
      expect(await converse(inChunks(bytes, sizes), (heard) => heard.endsWith("hello"))).toContain("200 OK");
    }),
  );
});

test("damaged requests reach nothing but the listed port, nor that without the password, and all end", async () => {
  wire.port = (await site()).port;
  const { converse, token } = startProxy();
  const pieces = ["@", ":", "#", "\\", "\r\n", "\r\n\r\n", "[", "0", "\x05", "\r\nUpgrade: h2c\r\nConnection: upgrade"];
  const wrong = [...token].reverse().join("");
  const trial = fc.oneof(
    { weight: 5, arbitrary: fc.tuple(mutated(requests(token), pieces), fc.constant([LISTED])) },
    { weight: 1, arbitrary: fc.tuple(mutated(requests(wrong), pieces), fc.constant([])) },
  );
  await fc.assert(
    fc.asyncProperty(trial, chunkSizes, async ([bytes, open], sizes) => {
      wire.dialled = [];
      await converse(inChunks(bytes, sizes));
      expect(wire.dialled.filter((place) => !open.includes(place))).toEqual([]);
    }),
  );
  expect(
    await converse([fc.sample(requests(token, fc.constant(4000)), 1)[0]], (heard) => /hello/.test(heard)),
  ).toContain("200");
});

test("a damaged reply never shows a secret's value whole, however it is cut", async () => {
  const value = "real-value-0123456789";
  let chunks = [];
  wire.port = await listening(
    net.createServer({ noDelay: true }, async (socket) => {
      const own = chunks;
      await once(socket, "data").catch(() => {});
      for (const chunk of own) await setImmediate(socket.write(chunk));
      socket.end();
    }),
  );
  const credentials = [{ name: "KEY", value, placeholder: "stand-in", hosts: parseHosts(LISTED) }];
  const { converse } = startProxy({ credentials, token: false });
  const chunked = (text, sizes) =>
    `${inChunks(Buffer.from(text), sizes)
      .map((part) => `${part.length.toString(16)};${value}\r\n${part}\r\n`)
      .join("")}0\r\nX: ${value}\r\n\r\n`;
  const replies = fc.tuple(fc.constantFrom(200, 103, 404), fc.option(chunkSizes)).map(([status, sizes]) => {
    const rest = sizes ? `Transfer-Encoding: chunked\r\n\r\n${chunked(value, sizes)}` : `\r\n${value}${value}`;
    return `HTTP/1.1 ${status} ${value}\r\n${value}: ${value}\r\n${rest}`;
  });
  const ask = Buffer.from(`GET http://${LISTED}/ HTTP/1.0\r\nX-Api-Key: stand-in\r\n\r\n`);
  let starred = 0;
  await fc.assert(
    fc.asyncProperty(fc.oneof(replies, mutated(replies)), chunkSizes, async (reply, sizes) => {
      chunks = inChunks(Buffer.from(reply), sizes);
      const heard = await converse([ask], () => false);
      starred += Number(heard.includes("*".repeat(value.length)));
      expect(heard).not.toContain(value);
    }),
  );
  expect(starred).toBeGreaterThan(0);
});
