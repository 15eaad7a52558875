import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { allRecords, machinePath, readRecord, recordOf, withMachineLock, writeRecord } from "./records.ts";
import { withShare } from "./share-list.ts";

const record = { name: "dev", driver: "qemu", isFinished: true, resources: {}, shares: [], saves: [], details: {} };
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
