import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { test } from "../../../test/fixtures/world.ts";
import { closeFd, Folder, makeFolders, readFile, removeTree, replaceFile, tryLock } from "./index.ts";

const name = fc
  .uint8Array({ minLength: 1, maxLength: 255, min: 1 })
  .map((bytes) => Buffer.from(bytes).toString("latin1").replaceAll("/", "_"))
  .filter((text) => text !== "." && text !== "..");

test("any name that the kernel allows can be made, listed, read and removed", ({ world }) => {
  Folder.with(world.path, (root) =>
    fc.assert(
      fc.property(name, fc.uniqueArray(name, { maxLength: 5 }), (folder, names) => {
        makeFolders(root, `d/${folder}`);
        for (const each of names) replaceFile(root, `d/${folder}/${each}`, Buffer.from(each, "latin1"));
        expect(root.list(`d/${folder}`)).toEqual(names.toSorted());
        for (const each of names) expect(readFile(root, `d/${folder}/${each}`).toString("latin1")).toBe(each);
        removeTree(root, "d");
        expect(root.stat("d")).toBeUndefined();
      }),
      { numRuns: 40 },
    ),
  );
});

test("stat agrees with Node's, and a time that is set comes back exactly", ({ world }) => {
  world.write({ file: "12345" });
  Folder.with(world.path, (root) =>
    fc.assert(
      fc.property(fc.integer({ min: 0, max: 2e15 }), fc.nat(999), (mtime, mtimeRest) => {
        root.setTime("file", { mtime, mtimeRest });
        const node = fs.lstatSync(`${world.path}/file`, { bigint: true });
        expect(node.mtimeNs).toBe(BigInt(mtime) * 1000n + BigInt(mtimeRest));
        const [mode, inode, ctime] = [node.mode, node.ino, node.ctimeNs / 1000n].map(Number);
        expect(root.stat("file")).toMatchObject({ mtime, mtimeRest, mode, inode, ctime, size: 5, links: 1 });
      }),
    ),
  );
});

test("no link is followed, no FIFO blocks and no path leads up", ({ world }) => {
  world.write({ "outside/secret": "x", "in/folder": { link: "../outside" }, "in/file": { link: "../outside/secret" } });
  execFileSync("mkfifo", [`${world.path}/in/pipe`]);
  expect(world.read("in/folder/secret")).toBe("x");
  Folder.with(`${world.path}/in`, (root) => {
    for (const path of ["folder/secret", "file", "pipe"]) expect(readFile(root, path)).toBeUndefined();
    expect(() => readFile(root, "../outside/secret")).toThrow("EINVAL");
    expect(() => closeFd(root.createFile("folder/new"))).toThrow();
    expect(() => makeFolders(root, "folder/new")).toThrow();
    replaceFile(root, "file", Buffer.from("y"));
    removeTree(root, "folder");
  });
  expect([fs.readdirSync(`${world.path}/outside`), world.read("outside/secret")]).toEqual([["secret"], "x"]);
});

test("a lock lasts until its folder is closed", ({ world }) => {
  const [first, second] = [Folder.open(world.path), Folder.open(world.path)];
  expect([tryLock(first.fd, "shared"), tryLock(second.fd, "exclusive")]).toEqual([true, false]);
  first.close();
  expect(second.use(({ fd }) => tryLock(fd, "exclusive"))).toBe(true);
});
