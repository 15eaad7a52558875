import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { sweep } from "./sweep.ts";

const ANSWERS = { unconfined: () => true, "in another sandbox": () => false, member: (name) => name === "badge" };

afterEach(() => vi.restoreAllMocks());

test("every process of the run is killed and no other, though they fork and end while being looked for", () => {
  const kill = vi.spyOn(process, "kill");
  const kinds = fc.array(fc.constantFrom(...Object.keys(ANSWERS)));
  fc.assert(
    fc.property(kinds, fc.array(fc.boolean(), { size: "medium" }), (all, hops) => {
      const living = new Map(all.map((kind, at) => [at + 2, kind]));
      let nextPid = all.length + 2;
      kill.mockImplementation((pid) => living.delete(pid));
      function mayLookUp(pid: number, name: string): boolean {
        if (hops.pop() && living.get(pid) === "member") living.set(nextPid++, "member").delete(pid);
        return ANSWERS[living.get(pid)]?.(name) ?? false;
      }
      sweep({ pids: () => [0, 1, ...living.keys()], mayLookUp }, "badge");
      expect([...living.values()]).toEqual(all.filter((kind) => kind !== "member"));
    }),
  );
});
