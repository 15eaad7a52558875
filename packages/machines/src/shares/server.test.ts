import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { readTree, writeFiles } from "../../../../test/fixtures/files.ts";
import { OP, pack } from "./fuse.ts";
import { serveShare } from "./server.ts";
import { changesIn, WHOLE_SHARE, withList } from "./unattended.ts";

const [ROOT, O_RDWR] = [1n, 2];
const [EINVAL, EROFS, ESTALE] = [22, 30, 116];
const text = (...names: string[]) => Buffer.from(names.map((name) => `${name}\0`).join(""));

/** `share` lies beside `private`, and holds links that lead there. */
function scene() {
  const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "paddock-")));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  writeFiles(top, {
    "private/file": "secret",
    "share/file": "shared",
    "share/sub/file": "below",
    "share/up": { link: "../private" },
    "share/away": { link: join(top, "private/file") },
  });
  return top;
}

/** Stands for a guest's kernel. */
function guestOf(top: string, more = {}, onUnattendedChange = () => {}) {
  let last: Buffer;
  const share = { source: join(top, "share"), target: "/mnt", isReadOnly: false, guestLocal: [], ...more };
  const server = serveShare(
    share,
    { uid: 1000, gid: 1000 },
    (message) => (last = Buffer.concat(message)),
    onUnattendedChange,
  );
  onTestFinished(server.close);
  function ask(opcode: number, id: bigint, ...parts: Buffer[]) {
    last = pack(16, 0, 0n);
    server.handle(Buffer.concat([pack(0, opcode, 7n, id, 0n, 0n), ...parts]));
    return { error: 0 - last.readInt32LE(4), body: last.subarray(16) };
  }
  return {
    ask,
    find: (parent: bigint, name: string) => ask(OP.lookup, parent, text(name)).body.readBigUInt64LE(0),
    read: (id: bigint, handle = id) => ask(OP.read, id, pack(handle, 0n, 100, 0, 0n, 0, 0)),
  };
}

test("a name must be one step down", () => {
  const guest = guestOf(scene());
  expect(`${guest.read(guest.find(ROOT, "file")).body}`).toBe("shared");
  for (const name of ["..", ".", "", "../private", "sub/file", "/"]) {
    expect(guest.ask(OP.lookup, ROOT, text(name)).error).toBe(EINVAL);
    expect(guest.ask(OP.rename, ROOT, pack(ROOT), text("file", name)).error).toBe(EINVAL);
  }
});

test("a folder that has become a link, or has left the share, leads nowhere", () => {
  const top = scene();
  const guest = guestOf(top);
  const sub = guest.find(ROOT, "sub");
  const file = guest.find(sub, "file");
  fs.renameSync(join(top, "share/sub"), join(top, "moved"));
  fs.symlinkSync("../moved", join(top, "share/sub"));
  expect(guest.ask(OP.lookup, sub, text("file")).error).toBe(ESTALE);
  expect(guest.read(file).error).toBe(ESTALE);
  expect(guest.read(BigInt(fs.statSync(join(top, "private/file")).ino)).error).toBe(ESTALE);

  fs.renameSync(join(top, "share"), join(top, "old"));
  fs.symlinkSync("private", join(top, "share"));
  expect(guest.ask(OP.lookup, ROOT, text("file")).error).toBe(ESTALE);
});

test("a new server finds the files that the guest knows from an earlier one", () => {
  const top = scene();
  const earlier = guestOf(top);
  const file = earlier.find(earlier.find(ROOT, "sub"), "file");
  expect(`${guestOf(top).read(file).body}`).toBe("below");
});

test("what the host has at a guest-local folder stays hidden and unchanged", () => {
  const top = scene();
  const guest = guestOf(top, { guestLocal: ["sub"] });
  expect(guest.ask(OP.lookup, guest.find(ROOT, "sub"), text("file")).error).not.toBe(0);
  expect(guest.ask(OP.rename, ROOT, pack(ROOT), text("sub", "other")).error).not.toBe(0);
  expect(fs.readFileSync(join(top, "share/sub/file"), "utf8")).toBe("below");
});

const name = fc.constantFrom("file", "sub", "up", "away", "new", "..", "up/file", "../private/file");
const request = fc.record({ kind: fc.nat(), first: fc.nat(), second: fc.nat(), name, other: name });

/** Plays requests on the files that earlier answers have named, and returns all that was answered. */
function play(guest, requests): string {
  const ids = [ROOT, ...["up", "away", "file", "sub"].map((name) => guest.find(ROOT, name))];
  let answers = "";
  for (const [at, { kind, first, second, name, other }] of requests.entries()) {
    const [id, otherId, handle] = [ids[first % ids.length], ids[second % ids.length], BigInt(at)];
    const setting = (valid: number) => pack(valid, 0, handle, 1n, 0n, 0n, 5n, 0n, 0, 0, 0, 0o777, 0, 0, 0, 0);
    const kinds = [
      [OP.lookup, text(name)],
      [OP.mkdir, pack(0o755, 0), text(name)],
      [OP.symlink, text(name, `../private${second % 2 ? "/file" : ""}`)],
      [OP.link, pack(otherId), text(name)],
      [OP.create, pack(O_RDWR | 0o1000, 0o644, 0, 0), text(name)],
      [OP.unlink, text(name)],
      [OP.rmdir, text(name)],
      [OP.rename, pack(otherId), text(name, other)],
      [OP.open, pack((second % 3) | 0o1000, 0)],
      [OP.read, pack(handle, 0n, 100, 0, 0n, O_RDWR, 0)],
      [OP.write, pack(handle, 0n, 2, 0, 0n, O_RDWR, 0), text("x")],
      ...[1, 8, 32].map((valid) => [OP.setattr, setting(valid)]),
      [OP.write, Buffer.alloc(second % 8)],
    ];
    const [opcode, ...parts] = kinds[kind % kinds.length];
    const { body } = guest.ask(opcode, id, ...parts);
    if (body.length >= 128) ids.push(body.readBigUInt64LE(0));
    answers += body;
  }
  return answers;
}

test("no run of requests reads or changes what lies outside the share", () => {
  fc.assert(
    fc.property(fc.array(request, { minLength: 30, maxLength: 60 }), (requests) => {
      const top = scene();
      const outside = () => [fs.readdirSync(top), readTree(join(top, "private"), { exact: true })];
      const before = outside();
      expect(play(guestOf(top), requests)).not.toContain("secret");
      expect(outside()).toEqual(before);
    }),
  );
});

test("any bytes get an error or an answer, and the server goes on", () => {
  const top = scene();
  const guest = guestOf(top);
  const ids = [ROOT, 0n, guest.find(ROOT, "sub"), guest.find(guest.find(ROOT, "sub"), "file")];
  const field = fc.oneof(fc.constantFrom(0n, 1n, -1n, 2n ** 63n, ...ids), fc.bigInt({ min: 0n, max: 2n ** 64n }));
  const opcodes = Object.values(OP).filter((opcode) => opcode !== OP.fsync);
  const any = fc.tuple(fc.constantFrom(...opcodes, 99), fc.constantFrom(...ids), fc.array(field), fc.uint8Array());
  fc.assert(
    fc.property(fc.array(any, { minLength: 20, maxLength: 20 }), (requests) => {
      for (const [opcode, id, fields, tail] of requests) {
        expect(guest.ask(opcode, id, pack(...fields), Buffer.from(tail)).error).toBeLessThan(134);
      }
    }),
  );
  expect(guest.ask(OP.statfs, ROOT).error).toBe(0);
});

test("whichever way a file is changed while nobody attends, the list holds it", async () => {
  const top = scene();
  vi.stubEnv("XDG_STATE_HOME", top);
  const check = vi.fn();
  const [guest, source] = [guestOf(top, {}, check), join(top, "share")];
  async function noted(change: () => unknown) {
    await withList(source, async (begin) => begin(false));
    change();
    return changesIn(source);
  }
  const [file, other] = [guest.find(ROOT, "file"), guest.find(guest.find(ROOT, "sub"), "file")];
  const write = (id: bigint) => guest.ask(OP.write, id, pack(9n, 0n, 2, 0, 0n, O_RDWR, 0), text("x"));
  expect(await noted(() => guest.ask(OP.open, file, pack(O_RDWR | 0o1000, 0)))).toEqual(["file"]);
  expect(await noted(() => write(file))).toEqual(["file"]);
  expect(write(other).error).not.toBe(0);
  fs.linkSync(join(source, "file"), join(source, "unseen"));
  expect(await noted(() => write(file))).toContain(WHOLE_SHARE);
  check.mockClear();
  write(file);
  expect(check).toHaveBeenCalled();
});

test("no run of requests changes a read-only share", () => {
  const top = scene();
  const before = readTree(top, { exact: true });
  const guest = guestOf(top, { isReadOnly: true });
  fc.assert(fc.property(fc.array(request), (requests) => void play(guest, requests)));
  expect(readTree(top, { exact: true })).toEqual(before);
  expect(guest.ask(OP.unlink, ROOT, text("file")).error).toBe(EROFS);
  expect(guestOf(top).ask(OP.unlink, ROOT, text("file")).error).toBe(0);
});
