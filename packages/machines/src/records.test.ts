import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { readDuties, writeDuties } from "./keeper/duties.ts";
import { allRecords, machinePath, readRecord, recordOf, stateOf, withMachineLock, writeRecord } from "./records.ts";
import { withShare } from "./share-list.ts";

const record = {
  name: "dev",
  driver: "qemu",
  isFinished: true,
  resources: {},
  shares: [],
  saves: [],
  details: { key: "" },
};
let folder: string;

beforeEach(() => {
  folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "paddock-")));
  vi.stubEnv("XDG_STATE_HOME", join(folder, "state"));
  writeRecord(record);
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

test("a record belongs to its driver, and a name stays in its folder", () => {
  expect(allRecords()).toEqual([{ format: 1, ...record }]);
  expect(() => recordOf("podman", "dev")).toThrow("the qemu driver made this machine");
  for (const name of ["../dev", "-f", ""]) expect(() => readRecord(name)).toThrow("not a usable name");
});

test.each([
  ['{"format": 2}', "a later release"],
  ['{"form', "damaged"],
])("a record of %s is refused", (text, problem) => {
  fs.writeFileSync(machinePath("dev", "machine.json"), text);
  expect(() => readRecord("dev")).toThrow(problem);
});

test("a state file with any value in any place is used, or is refused by name", () => {
  const share = { source: "/a", target: "/b", isReadOnly: false, guestLocal: ["c"] };
  writeRecord({ ...record, resources: { cpu: 1 }, shares: [share], saves: ["one"] });
  writeDuties("dev", { net: ["none"], shares: [share] });
  const uses = {
    "machine.json": () => stateOf(readRecord("dev"), true).shares.map(({ guestLocal }) => guestLocal.join()),
    "keeper.json": () => readDuties("dev").shares?.map(({ source }) => source.trim()),
  };
  for (const [file, use] of Object.entries(uses)) {
    const path = machinePath("dev", file);
    const text = fs.readFileSync(path, "utf8");
    const property = fc.property(fc.nat(15), fc.jsonValue(), fc.nat(4 * text.length), (place, junk, length) => {
      let at = 0;
      const changed = JSON.stringify(JSON.parse(text), (_, value) => (at++ === place ? junk : value));
      fs.writeFileSync(path, changed.slice(0, length));
      try {
        use();
      } catch (error) {
        expect(error.message).toMatch(new RegExp(`${file}: (this file is damaged|a later release)`));
      }
    });
    fc.assert(property);
  }
});

test("a machine's lock has one holder at a time", async () => {
  const events = [];
  const hold = () =>
    withMachineLock("dev", async () => {
      events.push("in");
      await new Promise((wake) => setTimeout(wake, 20));
      events.push("out");
    });
  await Promise.all([hold(), hold()]);
  expect(events).toEqual(["in", "out", "in", "out"]);
});

test("a share stays off the guest's own folders, and its local folders stay inside it", () => {
  const source = join(folder, "proj");
  fs.mkdirSync(source);
  const add = (more) => () => withShare([], { source, target: "/srv/a", isReadOnly: false, guestLocal: [], ...more });
  expect(add({ target: "/usr/src/app", guestLocal: ["a/.venv"] })()).toHaveLength(1);
  for (const target of ["/", "/etc/ssh", "/home/ubuntu", "srv", "/srv/../etc"]) expect(add({ target })).toThrow(target);
  for (const path of ["..", "/x", "a/../..", ""]) expect(add({ guestLocal: [path] })).toThrow("below the mount");
  expect(add({ source: folder })).toThrow("own keys");
});
