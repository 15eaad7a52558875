import * as net from "node:net";
import * as tls from "node:tls";
import { describe, expect } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { test } from "../fixtures/world.ts";
import { certificateIn, curl, listening, proxyFor, site } from "./servers.ts";

// With "everything" as its reach the proxy looks no name up, and these upstreams answer for the name themselves.
const FAR = "far.invalid";
const LOGIN = "corp%5Cme:p%40ss-w0rd";
const BASIC = btoa("corp\\me:p@ss-w0rd");
const through = (env, more = {}) => proxyFor([], { reach: "everything", env, ...more });

/** An HTTP proxy that quotes the login in every page, as some do in their errors. */
async function httpUpstream(identity?) {
  const isKnown = (request) => request.headers["proxy-authorization"] === `Basic ${BASIC}`;
  const inner = await site();
  const upstream = await site((request, response) => {
    response.statusCode = isKnown(request) ? 200 : 407;
    response.end(`${request.url} ${request.headers["proxy-authorization"]}`);
  }, identity);
  upstream.server.on("connect", (request, socket) => {
    upstream.requests.push(request);
    if (!isKnown(request)) return socket.end(`HTTP/1.1 407 ${request.headers["proxy-authorization"]}\r\n\r\n`);
    socket.write("HTTP/1.0 200 OK\r\nVia: test\r\n\r\n");
    socket.pipe(net.connect(inner.port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  return upstream;
}

describe.skipIf(lacks("curl", "openssl"))("the user's own proxy", () => {
  test.for(["http", "https"])(
    "carries requests and tunnels by %s, and its login stays hidden",
    async (scheme, { world }) => {
      const identity = certificateIn(world.path);
      const upstream = await httpUpstream(scheme === "https" && identity);
      const url = `${scheme}://${LOGIN}@${upstream.authority}`;
      const proxy = await through({ http_proxy: url, HTTPS_PROXY: url, SSL_CERT_FILE: identity.path });
      expect((await curl(world, proxy.address, `http://${FAR}/page`)).all).toMatch(
        /^http:\/\/far.invalid\/page Basic \*+=*$/,
      );
      expect((await curl(world, proxy.address, "-p", `http://${FAR}:8080`)).all).toBe("hello");
      expect(upstream.requests[1].url).toBe(`${FAR}:8080`);
      expect(JSON.stringify(proxy.variables(proxy.port))).not.toContain("w0rd");
    },
  );

  test("is named, and its login is not, when it turns the login down", async ({ world }) => {
    const upstream = await httpUpstream();
    const proxy = await through({}, { upstream: `http://me:mistaken@${upstream.authority}` });
    for (const flags of [[], ["-p"]]) {
      const { all } = await curl(world, proxy.address, "-i", ...flags, `http://${FAR}`);
      expect(all).toContain("502 Paddock proxy: the upstream proxy wants a login");
      expect(all).not.toContain(btoa("me:mistaken"));
    }
  });

  test("may speak SOCKS5, and gets the name to look up", async ({ world }) => {
    const heard = [];
    const answers = [
      Buffer.of(5, 2),
      Buffer.of(1, 0),
      Buffer.of(5, 0, 0, 3, 1, 120, 0, 0),
      "HTTP/1.0 200 OK\r\n\r\nhello",
    ];
    const server = net.createServer((socket) =>
      socket.on("data", (chunk) => socket[heard.push(chunk.toString("latin1")) < 4 ? "write" : "end"](answers.shift())),
    );
    const proxy = await through({ ALL_PROXY: `socks5h://${LOGIN}@127.0.0.1:${await listening(server)}` });
    expect((await curl(world, proxy.address, `http://${FAR}`)).all).toBe("hello");
    expect(heard.slice(0, 3)).toEqual([
      "\x05\x02\0\x02",
      "\x01\x07corp\\me\x09p@ss-w0rd",
      `\x05\x01\0\x03\x0b${FAR}\0P`,
    ]);
  });

  test("may speak SOCKS4", async ({ world }) => {
    const heard = [];
    const server = net.createServer((socket) =>
      socket.on("data", (chunk) => {
        if (heard.push(chunk.toString("latin1")) === 1) socket.write(Buffer.of(0, 90, 0, 0, 0, 0, 0, 0));
        else socket.end("HTTP/1.0 200 OK\r\n\r\nhello");
      }),
    );
    const proxy = await through({}, { upstream: `socks4://me@127.0.0.1:${await listening(server)}` });
    expect((await curl(world, proxy.address, `http://${FAR}`)).all).toBe("hello");
    expect(heard[0]).toBe(`\x04\x01\0P\0\0\0\x01me\0${FAR}\0`);
  });

  test("is not trusted with the login unless its certificate is good", async ({ world }) => {
    let heard = "";
    const server = tls.createServer(certificateIn(world.path), (socket) =>
      socket.on("data", (chunk) => (heard += chunk)),
    );
    const proxy = await through({ ALL_PROXY: `https://${LOGIN}@127.0.0.1:${await listening(server)}` });
    expect((await curl(world, proxy.address, `http://${FAR}`)).all).toContain("certificate of 127.0.0.1 is bad");
    expect(heard).toBe("");
  });

  test("is passed by for the host's loopback, and never hears of a refused host", async ({ world }) => {
    const [upstream, server] = [await httpUpstream(), await site()];
    const proxy = await proxyFor(server.authority, { env: { ALL_PROXY: upstream.url } });
    expect((await curl(world, proxy.address, server.url)).all).toBe("hello");
    expect((await curl(world, proxy.address, `http://${FAR}`)).all).toContain("is not on the list");
    expect(upstream.requests).toEqual([]);
  });
});
