import { PassThrough } from "node:stream";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { rounds } from "../../../../test/fixtures/rounds.ts";
import { DevTools } from "./devtools.ts";
import { parseCommand } from "./parse.ts";

test("any text gives a command or none", () => {
  const fields = fc.record(
    { id: fc.oneof(fc.nat(), fc.jsonValue()), method: fc.jsonValue(), sessionId: fc.jsonValue() },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), fields.map(JSON.stringify)), (text) => {
      const command = parseCommand(Buffer.from(text));
      return !command || (Number.isInteger(command.id) && typeof command.method === "string");
    }),
    { numRuns: rounds(1000) },
  );
});

test("each client hears only its own replies, and cannot use another's session", async () => {
  const [from, to] = [new PassThrough(), new PassThrough()];
  to.on("data", (data) => {
    const { id, sessionId, params } = JSON.parse(data.subarray(0, -1));
    const reply = `${JSON.stringify({ id, sessionId, result: sessionId ? params : { sessionId: `session${id}` } })}\0`;
    for (const byte of Buffer.from(reply)) from.write(Buffer.of(byte));
  });
  const devTools = new DevTools(from, to);
  const heard = [[], []];
  const [one, two] = await Promise.all(
    heard.map((list) => devTools.join((message) => list.push(message.result ?? message.error.code))),
  );
  await one.send({ id: 1, method: "echo", params: "é\0" });
  await two.send({ id: 1, method: "echo", params: "two", sessionId: "session-1" });
  await two.send({ id: 1, method: "echo", params: "two" });
  await vi.waitFor(() => expect(heard).toEqual([["é\0"], [-32001, "two"]]), 60_000);
});
