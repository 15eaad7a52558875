import fc from "fast-check";
import { expect, test } from "vitest";
import { splitFrames } from "./frames.ts";

test("frames come out whole, however the stream is cut", () => {
  const bodies = fc.array(fc.uint8Array({ maxLength: 40 }));
  fc.assert(
    fc.property(bodies, fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1 }), (sent, cuts) => {
      const frames = sent.map((body) => Buffer.of(0, 0, 0, body.length, ...body));
      const taken = [];
      const split = splitFrames(
        (bytes) => 4 + bytes.readUInt32BE(0),
        (frame) => taken.push(frame),
      );
      for (let rest = Buffer.concat(frames), at = 0; rest.length > 0; at++) {
        split(rest.subarray(0, cuts[at % cuts.length]));
        rest = rest.subarray(cuts[at % cuts.length]);
      }
      expect(taken).toEqual(frames);
    }),
  );
});
