import fc from "fast-check";
import { expect, test } from "vitest";
import { rightsOf, unsupported } from "./index.ts";

const calling = { threads: "calling" } as const;

test("a right is unsupported exactly where the ABI lacks it", () => {
  const newest = rightsOf(11);
  const policies = fc.record({
    files: fc.record({ deny: fc.subarray(newest.files) }),
    ports: fc.record({ deny: fc.subarray(newest.ports) }),
    scopes: fc.subarray(newest.scopes),
  });
  fc.assert(
    fc.property(policies, fc.integer({ min: 0, max: 12 }), (policy, abi) => {
      const known = Object.values(rightsOf(abi)).flat();
      const asked = [...policy.files.deny, ...policy.ports.deny, ...policy.scopes];
      expect(unsupported({ ...policy, ...calling }, abi)).toEqual(asked.filter((name) => !known.includes(name)));
    }),
  );
});

test("all of a kind that the kernel lacks is not quietly nothing", () => {
  const policy = { files: { deny: "all" }, ports: { deny: "all" }, scopes: "all", ...calling };
  expect([2, 4, 6].map((abi) => unsupported(policy, abi))).toEqual([["ports", "scopes"], ["scopes"], []]);
});

test("leaving other threads free has to be asked for", () => {
  expect([7, 8].map((abi) => unsupported({}, abi))).toEqual([["threads"], []]);
  expect(unsupported({ ...calling, log: { self: false, nested: true } }, 6)).toEqual(["log.self"]);
});

test("a misspelt right is an error", () => {
  expect(() => unsupported({ files: { deny: ["write"] } }, 11)).toThrow("write is not one of Landlock's rights");
});
