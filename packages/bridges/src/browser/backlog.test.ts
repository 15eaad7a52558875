import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { Backlog } from "./backlog.ts";

/** Clients that have stopped reading, each with its `host` side. */
async function stalledClients(count: number) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0, autoPong: false });
  onTestFinished(() => server.close());
  await once(server, "listening");
  const [backlog, all] = [new Backlog(), []];
  while (all.length < count) {
    const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`).on("error", () => {});
    onTestFinished(() => client.terminate());
    const [[host, request]] = await Promise.all([once(server, "connection"), once(client, "open")]);
    client.pause();
    all.push({ client, host, isOpen: () => host.readyState === host.OPEN, ...backlog.track(host, request.socket) });
  }
  return all;
}

test("stalled clients share one limit, and the one that holds most goes first", async () => {
  const clients = await stalledClients(3);
  for (const [at, megabytes] of [40, 70, 30].entries()) clients[at].send("x".repeat(megabytes * 2 ** 20));
  expect(clients.map(({ isOpen }) => isOpen())).toEqual([true, false, true]);
  clients[2].client.resume();
  clients[2].client.ping();
  await once(clients[2].client, "pong");
});

test("half a command counts too", async () => {
  const [reader, writer] = await stalledClients(2);
  reader.send("x".repeat(120 * 2 ** 20));
  expect(reader.isOpen()).toBe(true);
  writer.client.send(Buffer.alloc(9 * 2 ** 20), { fin: false, mask: true });
  await vi.waitUntil(() => !reader.isOpen(), 60_000);
  expect(writer.isOpen()).toBe(true);
});
