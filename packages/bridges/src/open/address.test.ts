import { Failure } from "@paddock/cli";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rounds } from "../../../../test/fixtures/rounds.ts";
import { callbackOf, webAddress } from "./address.ts";

test("whatever is opened is printable ASCII that starts with http and a plain host", () => {
  const start = fc.constantFrom("", "http://", "HTTPS:\\\\", " http://a.test/", "file:", "-");
  fc.assert(
    fc.property(start, fc.oneof(fc.string({ unit: "binary" }), fc.string(), fc.domain()), (head, rest) => {
      let url: URL;
      try {
        url = webAddress(head + rest);
      } catch (error) {
        return error instanceof Failure;
      }
      return /^https?:\/\/[\w.:[\]-]+\/[!-~]*$/.test(url.href);
    }),
    { numRuns: rounds(2000) },
  );
});

test.each([
  ["http://localhost:1455/back", 1455],
  ["http://[::1]:8000", 8000],
  ["http://localhost:631/", undefined],
  ["http://localhost.a.test:8000/", undefined],
  ["https://a.test/back", undefined],
])("a redirect to %s is awaited on port %s", (redirect_uri, port) => {
  expect(callbackOf(new URL(`https://a.test/?${new URLSearchParams({ redirect_uri })}`))?.port).toBe(port);
});
