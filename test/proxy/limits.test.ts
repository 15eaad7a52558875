import { once } from "node:events";
import * as net from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { parseHosts } from "../../packages/proxy/src/index.ts";
import { runCapped } from "../fixtures/capped.ts";
import { proxyFor, site, talk } from "./servers.ts";

test("a head past 128 KiB is refused, and one just short of it is served, whatever it is made of", async () => {
  const { url, authority } = await site();
  const credentials = [{ name: "KEY", value: "the-real-value", placeholder: "stand-in", hosts: parseHosts(authority) }];
  const { port } = await proxyFor(authority, { credentials });
  const ask = (lines) => talk(port, `GET ${url}/ HTTP/1.0\r\n${lines}\r\n`).catch(() => "431");
  expect(await ask(`X: ${"x".repeat(2 ** 17)}\r\n`)).toContain("431");
  expect(await ask(`Accept-Encoding: a${" ".repeat(120_000)}b\r\n`)).toContain("hello");
  expect(await ask(`Connection: ${"a,".repeat(30_000)}b\r\n${"b: 1\r\n".repeat(10_000)}`)).toContain("hello");
});

test("clients that pile up large requests lose their connections, and the proxy stays small", async () => {
  const script = `
    import { connect, createServer } from "node:net";
    import { createProxy, parseHosts } from "./packages/proxy/src/index.ts";
    const silent = createServer((socket) => socket.on("error", () => {}).resume()).listen(0, "127.0.0.1", async () => {
      const target = "127.0.0.1:" + silent.address().port;
      const port = await createProxy({ reach: parseHosts(target), env: {} }).listen();
      const request = Buffer.from("GET http://" + target + "/ HTTP/1.1\\r\\nX: " + "x".repeat(120_000) + "\\r\\n\\r\\n");
      let dropped = 0;
      for (let client = 0; client < 8; client++) {
        const socket = connect(port, "127.0.0.1").on("error", () => {}).on("close", () => ++dropped === 5 && process.exit());
        for (let count = 0; count < 250; count++) socket.write(request);
      }
    });`;
  await expect(runCapped(script, 200)).resolves.toBe("");
});

test("only 32 bodies wait for approval at a time, and a client that leaves frees its place", async () => {
  const { url, authority } = await site();
  const credential = { name: "KEY", value: "the-real-value", placeholder: "stand-in", hosts: parseHosts(authority) };
  const { port } = await proxyFor(authority, { credentials: [{ ...credential, refuse: async () => undefined }] });
  const head = `POST ${url}/ HTTP/1.0\r\nX-Api-Key: stand-in\r\nContent-Length: 2\r\n\r\n`;
  const stalled = Array.from({ length: 33 }, () => net.connect(port, "127.0.0.1"));
  onTestFinished(() => stalled.forEach((socket) => void socket.destroy()));
  for (const socket of stalled) socket.write(head);
  expect(`${await Promise.race(stalled.map((socket) => once(socket, "data")))}`).toContain("503");
  for (const socket of stalled) socket.destroy();
  await vi.waitUntil(async () => (await talk(port, `${head}hi`)).endsWith("hello"), 30_000);
});
