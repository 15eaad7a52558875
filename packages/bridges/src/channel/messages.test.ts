import { PassThrough, Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rounds } from "../../../../test/fixtures/rounds.ts";
import { LONGEST_LINE, parseRequest, Reader, send } from "./messages.ts";

const cutUp = (bytes: Buffer, sizes: number[]) =>
  Readable.from(
    (async function* () {
      for (let at = 0, turn = 0; at < bytes.length; at += sizes[turn++ % sizes.length]) {
        await new Promise(setImmediate);
        yield bytes.subarray(at, at + sizes[turn % sizes.length]);
      }
    })(),
    { objectMode: false },
  );

test("a request and its body arrive whole, however they are cut up", async () => {
  const verb = fc.constantFrom("open", "types", "paste", "copy", "view");
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(
      verb,
      fc.string({ unit: "binary" }),
      fc.uint8Array(),
      sizes,
      async (verb, subject, body, sizes) => {
        const wire = new PassThrough();
        send(wire, { verb, subject, size: body.length }, Buffer.from(body));
        const reader = new Reader(cutUp(wire.read(), sizes));
        expect(parseRequest(await reader.line())).toEqual({ verb, subject, size: body.length });
        expect(await reader.bytes(body.length)).toEqual(Buffer.from(body));
        expect(await reader.bytes(1)).toBeUndefined();
      },
    ),
  );
});

test("any line gives a well-formed request or none", () => {
  const fields = fc.record({
    verb: fc.oneof(fc.constant("copy"), fc.jsonValue()),
    subject: fc.jsonValue(),
    size: fc.oneof(fc.integer(), fc.jsonValue()),
  });
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), fields.map(JSON.stringify)), (line) => {
      const request = parseRequest(line);
      return (
        !request ||
        (request.verb === "copy" &&
          typeof request.subject === "string" &&
          Number.isInteger(request.size) &&
          request.size >= 0)
      );
    }),
    { numRuns: rounds(1000) },
  );
});

test("a line ends at the limit, with no wait for the rest", async () => {
  const lineOf = (text) => {
    const wire = new PassThrough();
    wire.write(text);
    return new Reader(wire).line();
  };
  expect(await lineOf(`${"x".repeat(LONGEST_LINE - 1)}\n`)).toHaveLength(LONGEST_LINE - 1);
  expect(await lineOf("x".repeat(LONGEST_LINE + 1))).toBeUndefined();
});
