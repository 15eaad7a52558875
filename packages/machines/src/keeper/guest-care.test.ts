import { PassThrough } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pack } from "../shares/fuse.ts";
import { GuestCare } from "./guest-care.ts";

const frame = (channel: number, bytes: Uint8Array) => Buffer.concat([pack(bytes.length, channel), bytes]);
const said = (value: unknown) => frame(0, Buffer.from(JSON.stringify(value)));

const fields = { time: fc.jsonValue(), uid: fc.jsonValue(), problems: fc.jsonValue(), files: fc.jsonValue() };
const junk = fc.oneof(
  fc.uint8Array(),
  fc.jsonValue().map(said),
  fc.tuple(fc.nat(2), fc.uint8Array({ maxLength: 60, size: "max" })).map((parts) => frame(...parts)),
);

test("whatever a guest's helper says, a question gets a sound answer or a failure", async () => {
  const property = fc.asyncProperty(fc.record(fields), fc.array(junk, { maxLength: 2 }), async (answer, noise) => {
    const [input, output] = [new PassThrough(), new PassThrough()];
    const guest = new GuestCare(async () => ({ input, output, end: () => "" }));
    output.on("data", (bytes) => {
      const id = /"id":(\d+)/.exec(bytes)?.[1];
      if (id) input.write(said({ ...answer, id: Number(id) }));
    });
    input.write(Buffer.concat([said(answer), ...noise]));
    // Half a frame leaves the keeper waiting, until its patience or the line ends.
    const end = setTimeout(() => input.destroy(), 20);
    const files = await guest
      .arrange()
      .then(() => guest.peek(["/a"]))
      .catch((error) => expect(error.message).toContain("does not answer") && undefined);
    expect(Object.values(files ?? {}).filter((text) => typeof text !== "string")).toEqual([]);
    clearTimeout(end);
    guest.close();
  });
  await fc.assert(property);
});
