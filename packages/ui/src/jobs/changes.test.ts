import { expect, test } from "vitest";
import { stampInList, stampOfChange } from "./changes.ts";

test("a file that goes while a fork is listed gets a stamp that none of its versions has", () => {
  const added = (chunks) => ({ path: "a", before: undefined, after: { mode: 0o100644, size: 1, chunks } });
  const there = added(() => [Buffer.from("a")]);
  const going = added(() => {
    throw Object.assign(new Error("gone"), { code: "ENOENT" });
  });
  expect(stampInList(there)).toBe(stampOfChange(there));
  expect(stampInList(going)).toBeTruthy();
  expect([there, { ...there, after: undefined }].map(stampOfChange)).not.toContain(stampInList(going));
});
