import { randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import * as net from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, vi } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { test } from "../fixtures/world.ts";
import { certificateIn, curl, listening, proxyFor, site, talk } from "./servers.ts";

const CLOSE = "Connection: close\r\n\r\n";

describe.skipIf(lacks("curl", "openssl"))("the proxy", () => {
  const ways = { plain: ["http"], CONNECT: ["http", "-p"], SOCKS5: ["socks5"], "SOCKS5 by name": ["socks5h"] };

  for (const [way, [scheme, ...flags]] of Object.entries(ways)) {
    test(`reaches a listed server, and no other, by ${way}`, async ({ world }) => {
      const [listed, other] = [await site(), await site()];
      const proxy = await proxyFor(`localhost:${listed.port}`, { token: true });
      const via = proxy.address.replace("http", scheme);
      expect((await curl(world, via, ...flags, "-4", `http://localhost:${listed.port}`)).all).toBe("hello");
      expect((await curl(world, via, ...flags, "-f", other.url)).failed).toBe(true);
      expect(other.requests).toEqual([]);
      expect(proxy.refusals().refused).toMatchObject([{ port: other.port, count: 1, word: other.authority }]);
      expect(listed.requests[0].rawHeaders.join()).not.toMatch(/proxy/i);
    });

    test(`wants its login for ${way}`, async ({ world }) => {
      const server = await site();
      const proxy = await proxyFor(server.authority, { token: true });
      for (const login of ["", "paddock:wrong@", "paddock:@"])
        expect(
          (await curl(world, `${scheme}://${login}127.0.0.1:${proxy.port}`, ...flags, "-f", server.url)).failed,
        ).toBe(true);
      expect(server.requests).toEqual([]);
    });

    test(`carries large bodies both ways by ${way}`, async ({ world }) => {
      const server = await site((request, response) => response.end(request.body));
      const proxy = await proxyFor(server.authority);
      const data = randomBytes(8e6);
      fs.writeFileSync(join(world.path, "in"), data);
      await curl(world, proxy.address.replace("http", scheme), ...flags, "-T", "in", "-o", "out", server.url);
      expect(fs.readFileSync(join(world.path, "out")).equals(data)).toBe(true);
    });
  }

  test("leaves TLS to the client and the server", async ({ world }) => {
    const identity = certificateIn(world.path);
    const server = await site(undefined, identity);
    const proxy = await proxyFor(server.authority);
    expect((await curl(world, proxy.address, "--cacert", identity.path, server.url)).all).toBe("hello");
    expect(await proxy.trust("/x")).toBeUndefined();
  });

  test("checks each request of a kept connection, and keeps the server's too", async ({ world }) => {
    const [listed, other] = [await site(), await site()];
    const proxy = await proxyFor(listed.authority);
    const { stdout } = await curl(world, proxy.address, "-w", " %{num_connects}\n", listed.url, other.url, listed.url);
    expect(stdout).toMatch(/^hello 1\n.*is not on the list.*\n 0\nhello 0$/);
    expect(listed.requests[0].socket).toBe(listed.requests[1].socket);
  });

  test("says in the status line why it refuses, and what would allow it", async () => {
    const [other, proxy] = [await site(), await proxyFor([])];
    const [line] = (await talk(proxy.port, `CONNECT 0x7f.1:${other.port} HTTP/1.1\r\n\r\n`)).split("\r\n");
    expect(line).toBe(
      `HTTP/1.1 403 Paddock proxy: ${other.authority} is not on the list (${other.authority} in the host list would allow it)`,
    );
  });

  test("keeps an open VM from the host's loopback, unless that is named", async ({ world }) => {
    const server = await site();
    const closed = await proxyFor([], { reach: { beyondHost: true } });
    expect((await curl(world, closed.address, `http://localhost:${server.port}`)).all).toContain("loopback address");
    const open = await proxyFor([], { reach: "everything" });
    expect((await curl(world, open.address, server.url)).all).toBe("hello");
  });

  test("sends the URL's host as Host, the path as it came, and a body in its framing", async () => {
    const server = await site();
    const proxy = await proxyFor(server.authority);
    const inner = "GET /second HTTP/1.1\r\nHost: x\r\n\r\n";
    const head = `GET ${server.url}/a/../%2f?q=' HTTP/1.1\r\nHost: other.invalid\r\nX-One: 1\r\nX-Hop: 1\r\nX-One: 2\r\n`;
    await talk(
      proxy.port,
      `${head}Content-Length: ${inner.length}\r\nConnection: close, x-hop, content-length\r\n\r\n${inner}`,
    );
    expect(server.requests).toMatchObject([
      { url: "/a/../%2f?q='", headers: { host: server.authority, "x-one": "1, 2" } },
    ]);
    expect([server.requests[0].headers["x-hop"], `${server.requests[0].body}`]).toEqual([undefined, inner]);
  });

  test("passes on early data, a greeting in pieces, and each direction's end", async () => {
    const echo = net.createServer({ allowHalfOpen: true }, (socket) => {
      let text = "";
      socket.on("data", (chunk) => (text += chunk)).on("end", () => socket.end(`got ${text}`));
    });
    const port = await listening(echo);
    const proxy = await proxyFor(`127.0.0.1:${port}`);
    const socks = Buffer.of(5, 1, 0, 5, 1, 0, 1, 127, 0, 0, 1, port >> 8, port & 255);
    for (const opening of [socks, Buffer.from(`CONNECT 127.0.0.1:${port} HTTP/1.1\r\n\r\n`)]) {
      for (const size of [1, 100]) {
        const bytes = Buffer.concat([opening, Buffer.from("early")]);
        const client = net.connect({ port: proxy.port, host: "127.0.0.1", noDelay: true });
        for (let at = 0; at < bytes.length; at += size)
          await new Promise((done) => client.write(bytes.subarray(at, at + size), () => setTimeout(done, 1)));
        expect(`${Buffer.concat(await client.end().toArray())}`).toMatch(/got early$/);
      }
    }
  });

  test("passes on an upgrade, its refusal, and a request that only offers HTTP/2", async ({ world }) => {
    const server = await site((request, response) => response.end(`got ${request.body}`));
    server.server.on("upgrade", (request, socket) => {
      if (request.url === "/no") return socket.end("HTTP/1.1 426 No\r\nContent-Length: 2\r\n\r\nno");
      socket.write("HTTP/1.1 101 Yes\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\nfirst ");
      socket.once("data", (chunk) => socket.end(chunk));
    });
    const proxy = await proxyFor(server.authority);
    const ask = (path) => `GET ${server.url}${path} HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n`;
    expect(await talk(proxy.port, ask("/"), "ping")).toMatch(/^HTTP\/1.1 101 .*first ping$/s);
    expect(await talk(proxy.port, ask("/no"))).toMatch(/^HTTP\/1.1 426 .*no$/s);
    const offer = ["-H", "Connection: Upgrade", "-H", "Upgrade: h2c", "-d", "body"];
    expect((await curl(world, proxy.address, ...offer, server.url)).all).toBe("got body");
  });

  test("answers bad requests and bad servers, and goes on serving", async ({ world }) => {
    const server = await site();
    const replies = ["nonsense\r\n\r\n", "HTTP/1.1 099 Low\r\n\r\n", "HTTP/1.1 200 \x7f\x01\r\n\r\n", ""];
    const bad = await listening(net.createServer((socket) => socket.once("data", () => socket.end(replies.pop()))));
    const proxy = await proxyFor([server.authority, `127.0.0.1:${bad}`]);
    for (const request of [
      "GET / HTTP/1.1\r\n",
      "CONNECT nowhere HTTP/1.1\r\n",
      "GET ftp://a.invalid/ HTTP/1.1\r\n",
      "\x04\x01",
    ])
      expect(await talk(proxy.port, request + CLOSE)).toMatch(/^HTTP\/1.1 400/);
    const long = await talk(proxy.port, `GET ${server.url} HTTP/1.1\r\nX: ${"x".repeat(132_000)}`).catch(() => "431");
    expect(long).toContain("431");
    expect((await talk(proxy.port, Buffer.of(5, 1, 0, 5, 3, 0, 1, 0, 0, 0, 0, 0, 0)))[3]).toBe("\x07");
    while (replies.length > 0)
      expect(await talk(proxy.port, `GET http://127.0.0.1:${bad} HTTP/1.1\r\n${CLOSE}`)).toMatch(/^HTTP\/1.1 502/);
    expect((await curl(world, proxy.address, server.url)).all).toBe("hello");
  });

  test("shows a reply that was cut off as cut off", async ({ world }) => {
    const server = await site((_request, response) => response.write("half", () => response.destroy()));
    const proxy = await proxyFor(server.authority);
    expect((await curl(world, proxy.address, server.url)).failed).toBe(true);
  });

  test("repeats a GET whose kept connection the server has dropped", async ({ world }) => {
    const server = await site((request, response) =>
      server.requests.length === 2 ? request.socket.destroy() : response.end("ok"),
    );
    const proxy = await proxyFor(server.authority);
    expect((await curl(world, proxy.address, server.url, server.url)).all).toBe("okok");
  });

  test("sends no request down a kept connection that the server has ended", async () => {
    const server = await site();
    const proxy = await proxyFor(server.authority);
    const post = `POST ${server.url}/ HTTP/1.1\r\nContent-Length: 0\r\n`;
    const client = net.connect(proxy.port, "127.0.0.1");
    client.write(`${post}\r\n`);
    await once(client, "data");
    await once(server.requests[0].socket.end(), "close");
    client.write(post + CLOSE);
    expect((await client.toArray()).join("")).toContain("200 OK");
  });

  test("lets go of a server when the client leaves, and of everyone when it closes", async ({ world }) => {
    const server = await site((_request, response) => response.write("never ends"));
    const proxy = await proxyFor(server.authority);
    const path = join(world.path, "socket");
    await proxy.listenAt(path);
    const [one, other] = [net.connect(path), net.connect(path)];
    for (const client of [one, other]) {
      client.write(`GET ${server.url} HTTP/1.1\r\n\r\n`);
      await once(client, "data");
    }
    one.destroy();
    await vi.waitUntil(() => server.requests[0].socket.destroyed, 30_000);
    proxy.close();
    await once(other, "close");
    expect(fs.existsSync(path)).toBe(false);
  });

  test("answers requests that come together in turn, and drops a client that piles them up", async () => {
    const server = await site((request, response) => request.url === "/held" || response.end(`<${request.url}>`));
    const proxy = await proxyFor(server.authority);
    const get = (path, end = "\r\n") => `GET ${server.url}/${path} HTTP/1.1\r\n${end}`;
    expect((await talk(proxy.port, get(1) + get(2) + get(3, CLOSE))).match(/<.*?>/g)).toEqual(["</1>", "</2>", "</3>"]);
    const upgrade = get("held", "Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
    for (const pile of [get("held").repeat(300), get("held") + upgrade])
      expect(await talk(proxy.port, pile).catch(() => "")).toBe("");
  });

  test("outlives any run of requests on one connection", async () => {
    const server = await site();
    const proxy = await proxyFor(server.authority);
    const get = (headers = "", url = server.url) => `GET ${url} HTTP/1.1\r\n${headers}\r\n`;
    const upgrade = (to) => get(`Connection: Upgrade\r\nUpgrade: ${to}\r\n`);
    const odd = get("Expect: something\r\n");
    const requests = fc.constantFrom(
      ...[get(), get("", "/"), get("", "http://127.0.0.1:1/"), odd, upgrade("websocket"), upgrade("h2c")],
      ...[get("Expect: 100-continue\r\nContent-Length: 1\r\n"), get("Transfer-Encoding: chunked\r\n"), "0\r\n\r\n"],
      ...[`CONNECT ${server.authority} HTTP/1.1\r\n\r\n`, `HEAD ${server.url} HTTP/1.0\r\n\r\n`, "x"],
    );
    const outlives = async (run: string[]) => {
      const client = net.connect(proxy.port, "127.0.0.1").on("error", () => {});
      client.write(run.join(""));
      expect(await talk(proxy.port, `GET ${server.url} HTTP/1.1\r\n${CLOSE}`)).toContain("hello");
      client.destroy();
    };
    await fc.assert(fc.asyncProperty(fc.array(requests), outlives), { examples: [[[odd, upgrade("websocket")]]] });
    expect(await talk(proxy.port, `GET ${server.url} HTTP/1.1\r\nExpect: something\r\n${CLOSE}`)).toContain("hello");
  });

  test("drops a client that stalls in its greeting", async () => {
    const proxy = await proxyFor([]);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    try {
      const client = net.connect(proxy.port, "127.0.0.1");
      client.write(Buffer.of(5, 1, 0));
      await once(client, "data");
      vi.advanceTimersByTime(30_000);
      expect(await client.toArray()).toEqual([]);
    } finally {
      vi.useRealTimers();
    }
  });
});
