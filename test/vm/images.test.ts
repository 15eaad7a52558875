import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { afterEach, describe, expect, onTestFinished, vi } from "vitest";
import { imageFile, listImages, removeImage, withImage } from "../../packages/machines/src/qemu/images.ts";
import { lacks } from "../fixtures/needs.ts";
import { test } from "../fixtures/world.ts";

const DISK = randomBytes(300_000).fill(0, 0, 4).fill(Buffer.of(0x55, 0xaa), 510, 512);
const sumOf = (kind: string, bytes = DISK) => createHash(kind).update(bytes).digest("hex");

/** `files` are served by their last name. `how` can break a transfer off, or ignore ranges. */
async function mirror(files, how = {}) {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    const bytes = files[basename(request.url.split("?")[0])];
    const start = how.hasNoRanges ? 0 : Number(/\d+/.exec(request.headers.range ?? "0")[0]);
    if (!bytes) return response.writeHead(404).end();
    if (typeof bytes === "string") return response.end(bytes);
    asked.push(`${request.url} ${start}`);
    const range = start ? { "content-range": `bytes ${start}-${bytes.length - 1}/${bytes.length}` } : {};
    response.writeHead(start ? 206 : 200, { "content-length": bytes.length - start, ...range });
    if (!(how.breaks-- > 0)) return response.end(bytes.subarray(start));
    response.write(bytes.subarray(start, start + 20_000), () => response.socket.end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}

async function get(world, image: string, env = {}) {
  const none = Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /_proxy$/i.test(name))
      .map((name) => [name, undefined]),
  );
  for (const [name, value] of Object.entries({ ...none, XDG_STATE_HOME: world.home.path, ...env }))
    vi.stubEnv(name, value);
  const got = { remarks: [] };
  const watcher = {
    step() {},
    progress: (...counts) => (got.progress = counts),
    remark: (text) => got.remarks.push(text),
  };
  await withImage(image, watcher, (base) => (got.isWhole = DISK.equals(fs.readFileSync(imageFile(base)))));
  return got;
}

describe.skipIf(lacks("curl", "qemu-img"))("images", () => {
  afterEach(() => vi.unstubAllEnvs());
  const published = { "disk.img": DISK, SHA256SUMS: `${sumOf("sha256")} *disk.img\r\n` };

  test("a release comes from its mirror once, with progress, and can be removed", async ({ world }) => {
    const name = `debian-12-genericcloud-${process.arch === "x64" ? "amd64" : "arm64"}.qcow2`;
    const { url, asked } = await mirror({ [name]: DISK, SHA512SUMS: `${sumOf("sha512")}  ${name}\n` });
    const env = { VMCTL_DEBIAN_MIRROR: url };
    expect(await get(world, "debian:12", env)).toEqual({ isWhole: true, remarks: [], progress: [300_000, 300_000] });
    expect((await get(world, "Bookworm", env)).isWhole).toBe(true);
    expect(asked).toEqual([`/bookworm/latest/${name} 0`]);
    expect(await listImages()).toEqual([{ image: "debian:12", isInUse: false }]);
    await removeImage("debian:12");
    expect(await listImages()).toEqual([]);
  });

  test("a broken download goes on where it was, in the same run and in the next", async ({ world }) => {
    const { url, asked } = await mirror(published, { breaks: 5 });
    await expect(get(world, `${url}/disk.img`)).rejects.toThrow(/curl: \(18\)/);
    expect((await get(world, `${url}/disk.img`)).isWhole).toBe(true);
    expect(asked).toEqual([0, 1, 2, 3, 4, 5].map((piece) => `/disk.img ${piece * 20_000}`));
  });

  test("it starts again where the server knows no ranges", async ({ world }) => {
    const { url } = await mirror(published, { breaks: 1, hasNoRanges: true });
    expect((await get(world, `${url}/disk.img`)).isWhole).toBe(true);
  });

  test("an image that does not match its checksum is not kept", async ({ world }) => {
    const { url } = await mirror({ ...published, "disk.img": Buffer.concat([DISK, DISK]) });
    await expect(get(world, `${url}/disk.img`)).rejects.toThrow(/does not match/);
    await expect(get(world, `${url}/disk.img#sha256=${"0".repeat(64)}`)).rejects.toThrow(/does not match/);
    expect(await listImages()).toEqual([]);
  });

  test("with no checksum a release is refused, and a URL is remarked on", async ({ world }) => {
    const { url } = await mirror({ "disk.img": DISK });
    await expect(get(world, "ubuntu:24.04", { VMCTL_UBUNTU_MIRROR: url })).rejects.toThrow(/no checksum/);
    expect((await get(world, `${url}/disk.img#sha256=${sumOf("sha256")}`)).remarks).toEqual([]);
    const { remarks } = await get(world, `${url.replace("//", "//me:password@")}/disk.img?token=word`);
    expect(remarks).toEqual([expect.stringContaining(`beside ${url}/disk.img, so`)]);
    expect(JSON.stringify(await listImages())).not.toMatch(/password|token/);
  });

  test("a download goes through the user's proxy", async ({ world }) => {
    const [proxy, origin] = [await mirror(published), await mirror({})];
    expect((await get(world, `${origin.url}/disk.img`, { HTTP_PROXY: proxy.url })).isWhole).toBe(true);
    expect(proxy.asked).toEqual([`${origin.url}/disk.img 0`]);
  });

  test("a file is taken only if it is a disk that stands alone", async ({ world }) => {
    world.write({ "disk.raw": DISK, "page.html": "<html>".repeat(100) });
    await world.run("qemu-img", "create", "-f", "qcow2", "-b", "disk.raw", "-F", "raw", "overlay.qcow2");
    const file = (name: string) => get(world, join(world.path, name));
    expect((await file("disk.raw")).isWhole).toBe(true);
    await expect(file("page.html")).rejects.toThrow(/not a disk image/);
    await expect(file("overlay.qcow2")).rejects.toThrow(/rests on another file/);
    await expect(file("missing")).rejects.toThrow(/no such image/);
  });
});
