import { once } from "node:events";
import * as net from "node:net";
import { join } from "node:path";
import * as tls from "node:tls";
import { brotliCompressSync, createGzip, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, vi } from "vitest";
import { readSecrets } from "../../packages/proxy/src/index.ts";
import { lacks } from "../fixtures/needs.ts";
import { test } from "../fixtures/world.ts";
import { certificateIn, curl, listening, proxyFor, site, talk } from "./servers.ts";

const VALUE = "sk-real/Value+0123456789$&abcdef";
const STARS = "*".repeat(VALUE.length);

/** A server that the secret KEY is bound to, and a proxy that lends it. */
async function lending(world, answer?, { isSecure = true, credential = {}, isTrusted = true, names } = {}) {
  const identity = certificateIn(world.path, names);
  const server = await site(answer, isSecure && identity);
  const secrets = await readSecrets(["KEY"], { KEY: { hosts: [`localhost:${server.port}`] } }, { KEY: VALUE });
  const proxy = await proxyFor("localhost", {
    credentials: [{ ...secrets.credentials[0], ...credential }],
    env: isTrusted ? { SSL_CERT_FILE: identity.path } : {},
    token: true,
  });
  const trust = await proxy.trust(world.path);
  world.write(trust.files);
  const key = secrets.variables.KEY;
  const bare = (...args) => curl(world, proxy.address, "--cacert", trust.variables.SSL_CERT_FILE, ...args);
  const ask = (...args) => bare("-H", `x-api-key: ${key}`, ...args);
  const env = { ...proxy.variables(proxy.port), ...trust.variables, KEY: key };
  return { server, proxy, identity, trust, key, bare, ask, env, url: server.url.replace("127.0.0.1", "localhost") };
}

/** A TLS connection through the proxy, as a client inside would make it. */
async function connectThrough({ proxy, server, trust }) {
  const socket = net.connect(proxy.port, "127.0.0.1");
  const { username, password } = new URL(proxy.address);
  socket.write(
    `CONNECT ${server.authority} HTTP/1.1\r\nProxy-Authorization: Basic ${btoa(`${username}:${password}`)}\r\n\r\n`,
  );
  await once(socket, "data");
  const secure = tls.connect({ socket, host: "127.0.0.1", ca: trust.certificate });
  onTestFinished(() => secure.destroy());
  const seen = { text: "" };
  secure.on("error", () => {}).on("data", (chunk) => (seen.text += chunk));
  return { secure, seen, sees: (text) => vi.waitUntil(() => seen.text.includes(text), 30_000) };
}

describe.skipIf(lacks("curl", "openssl", "python3", "git"))("a bound secret", () => {
  test("goes into the headers that authenticate, and nowhere else", async ({ world }) => {
    const { server, key, ask, bare, url } = await lending(world, undefined, { credential: { headers: ["X-Mine"] } });
    const headers = [
      `Authorization: Bearer ${key}`,
      `x-mine: ${key}`,
      `User-Agent: ${key}`,
      "X-Forwarded-Host: a.invalid",
    ];
    expect((await ask(...headers.flatMap((line) => ["-H", line]), "-d", key, `${url}/${key}`)).all).toBe("hello");
    await bare("-u", `someone:${key}`, server.url);
    await bare("-H", "Authorization: token another", url);
    const [first, second, third] = server.requests;
    expect(first.headers).toMatchObject({ authorization: `Bearer ${VALUE}`, "x-api-key": VALUE, "x-mine": VALUE });
    expect([first.headers["user-agent"], `${first.body}`, first.url]).toEqual([key, key, `/${key}`]);
    expect(first.headers).not.toHaveProperty("x-forwarded-host");
    expect(second.headers.authorization).toBe(`Basic ${btoa(`someone:${VALUE}`)}`);
    expect(third.headers.authorization).toBe("token another");
  });

  test("does not go to another server, whose TLS is left alone", async ({ world }) => {
    const { identity, key, proxy } = await lending(world);
    const other = await site(undefined, identity);
    await curl(world, proxy.address, "--cacert", identity.path, "-H", `x-api-key: ${key}`, other.url);
    expect(other.requests[0].headers["x-api-key"]).toBe(key);
  });

  test("works for Python, git and SOCKS clients, and over one kept connection", async ({ world }) => {
    const { server, env, url, proxy, key, ask } = await lending(world);
    const python = `import os, ssl, sys, urllib.request as r
c = ssl.create_default_context(); c.verify_flags |= ssl.VERIFY_X509_STRICT
r.urlopen(r.Request(sys.argv[1], headers={"x-api-key": os.environ["KEY"]}), context=c)`;
    await world.run("python3", "-c", python, url, { env });
    await world.run("git", "-c", `http.extraHeader=x-api-key: ${key}`, "ls-remote", url, { env, reject: false });
    const before = server.requests.length;
    await ask("-x", proxy.address.replace("http", "socks5h"), url, url);
    expect(server.requests[1].url).toContain("git-upload-pack");
    expect(server.requests.map(({ headers }) => headers["x-api-key"])).toEqual(Array(before + 2).fill(VALUE));
    expect(server.requests.at(-1).socket).toBe(server.requests.at(-2).socket);
  });

  test("works for npm, even where its settings name other roots", async ({ world }) => {
    const { server, env, key, identity, url } = await lending(world, (_request, response) => response.end("{}"));
    world.home.write({ ".npmrc": `cafile=${identity.path}\n//localhost:${server.port}/:_authToken=${key}\n` });
    await world.run("npm", "ping", "--no-update-notifier", "--fetch-retries=0", "--registry", url, { env });
    expect(server.requests[0].headers.authorization).toBe(`Bearer ${VALUE}`);
  });

  test("is kept from a server that is not trusted or has another's name", async ({ world }) => {
    vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
    onTestFinished(() => vi.unstubAllEnvs());
    for (const options of [{ isTrusted: false }, { names: "DNS:other.invalid" }]) {
      const { server, ask, url } = await lending(world, undefined, options);
      expect((await ask(url)).all).toContain("the certificate of localhost is bad");
      expect(server.requests).toEqual([]);
    }
  });

  test("cannot be steered to another site of the same server", async ({ world }) => {
    const { server, ask, url } = await lending(world);
    expect((await ask("-H", "Host: other.invalid", url)).all).toContain("this connection is for localhost");
    expect((await ask("--request-target", "https://other.invalid/", url)).all).toContain("this connection is for");
    expect(server.requests).toEqual([]);
  });

  test("goes over plain HTTP to a loopback port that it is bound to, tunnelled or not", async ({ world }) => {
    const { server, ask, url, key } = await lending(world, undefined, { isSecure: false });
    const other = await site();
    for (const flags of [[], ["-p"]]) await ask(...flags, url, server.url, other.url);
    expect(server.requests.map(({ headers }) => headers["x-api-key"])).toEqual(Array(4).fill(VALUE));
    expect(other.requests.map(({ headers }) => headers["x-api-key"])).toEqual([key, key]);
  });

  test("is starred out of whatever the server sends back", async ({ world }) => {
    const { ask, bare, url, key, server } = await lending(world, (request, response) => {
      const text = JSON.stringify(server.requests.map(({ headers }) => headers["x-api-key"] ?? headers.authorization));
      const coding = request.url.slice(1);
      response.writeHead(302, VALUE, { location: `/?key=${encodeURIComponent(VALUE)}`, "content-encoding": coding });
      response.end({ gzip: gzipSync, br: brotliCompressSync }[coding]?.(text) ?? text);
    });
    for (const coding of ["identity", "gzip", "br"]) {
      const { all } = await ask("-i", "--compressed", `${url}/${coding}`);
      expect(all).toContain(`["${STARS}"`);
      expect(all).not.toContain("0123456789");
    }
    expect(server.requests[0].headers["accept-encoding"]).toBe("gzip, br");
    expect((await bare("-u", `me:${key}`, `${url}/identity`)).all).toMatch(/"Basic bWU6\*{40,}.{0,4}"/);
    expect((await bare(`${url}/identity`)).all).not.toContain("0123456789");
    expect((await ask(`${url}/zstd`)).all).toContain("cannot be searched");
    expect((await ask("-X", "TRACE", url)).all).toContain("TRACE would send a secret back");
  });

  test.for(["identity", "gzip"])("leaves a streamed reply streamed, in %s", async (coding, { world }) => {
    const events = coding === "gzip" ? createGzip({ flush: 2 }) : undefined;
    let stream: NodeJS.WritableStream;
    const lent = await lending(world, (_request, response) => {
      response.writeHead(200, { "content-encoding": coding }).flushHeaders();
      events?.pipe(response);
      stream = events ?? response;
    });
    const { secure, sees, seen } = await connectThrough(lent);
    secure.write(`GET / HTTP/1.1\r\nx-api-key: ${lent.key}\r\n\r\n`);
    await sees("200 OK");
    stream.write("data: one\n\n");
    await sees("data: one\n\n");
    stream.write(`data: two ${VALUE.slice(0, 20)}`);
    await sees("data: two ");
    stream.write(`${VALUE.slice(20)}\n\n`);
    await sees(`${STARS}\n\n`);
    expect(seen.text).not.toContain("real");
  });

  test("opens a WebSocket, whose messages are searched too", async ({ world }) => {
    const lent = await lending(world);
    const upgraded = once(lent.server.server, "upgrade");
    const { secure, sees } = await connectThrough(lent);
    const offer = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Extensions: permessage-deflate";
    secure.write(`GET / HTTP/1.1\r\n${offer}\r\nAuthorization: Bearer ${lent.key}\r\n\r\n`);
    const [{ headers }, socket] = await upgraded;
    expect([headers.authorization, headers["sec-websocket-extensions"]]).toEqual([`Bearer ${VALUE}`, undefined]);
    socket.write(`HTTP/1.1 101 Yes\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n${VALUE} ends`);
    await sees(`${STARS} ends`);
    socket.pipe(socket);
    secure.write("echo");
    await sees("echo");
  });

  test("is lent only when its callback agrees, and fetched only then", async ({ world }) => {
    const value = vi.fn(async () => VALUE);
    const refuse = vi.fn(async ({ body }) => (`${body}` === "bad" ? "the user said no" : undefined));
    const readsBody = ({ url }) => url.pathname !== "/push";
    const { server, ask, bare, url } = await lending(world, undefined, { credential: { value, refuse, readsBody } });
    world.write({ large: "x".repeat(2e6) });
    expect((await ask("-d", "bad", url)).all).toContain("the user said no");
    expect((await ask("--data-binary", "@large", url)).all).toContain("at most");
    expect((await ask("-d", "x", "-H", "Content-Encoding: gzip", url)).all).toContain("cannot be encoded");
    await bare(url);
    expect(value).not.toHaveBeenCalled();
    await ask("--path-as-is", "-d", "good", `${url}/a/../b?c`);
    await ask("--data-binary", "@large", `${url}/push`);
    expect(refuse.mock.calls.map(([use]) => `${use.method} ${use.url.pathname}`)).toEqual([
      "POST /",
      "POST /b",
      "POST /push",
    ]);
    expect(server.requests.map(({ url, body, headers }) => [url, body.length, headers["x-api-key"]])).toEqual([
      ["/", 0, undefined],
      ["/b?c", 4, VALUE],
      ["/push", 2e6, VALUE],
    ]);
  });

  test("leaves another protocol to its server alone", async () => {
    const port = await listening(net.createServer((socket) => socket.end("220 ready")));
    const { credentials } = await readSecrets(["KEY"], { KEY: { hosts: [`127.0.0.1:${port}`] } }, { KEY: VALUE });
    const proxy = await proxyFor("localhost", { credentials });
    expect(await talk(proxy.port, `CONNECT 127.0.0.1:${port} HTTP/1.1\r\n\r\n`)).toMatch(/220 ready$/);
  });

  test("comes with the user's own roots, and with no key", async ({ world }) => {
    const identity = certificateIn(world.path);
    world.write({ "mine.pem": `${identity.key}${identity.cert}` });
    const { credentials } = await readSecrets(["NPM_TOKEN"], {}, { NPM_TOKEN: VALUE });
    const proxy = await proxyFor([], { credentials, env: { NODE_EXTRA_CA_CERTS: join(world.path, "mine.pem") } });
    const { files, certificate } = await proxy.trust("/trust");
    for (const text of Object.values(files)) {
      expect(text).toContain(`${certificate}${identity.cert}`);
      expect(text).not.toContain("PRIVATE");
    }
    expect(files["all-roots.pem"].split("BEGIN").length).toBeGreaterThan(50);
  });
});
