import {
  chmodSync,
  constants,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { copyFile } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure, t } from "@paddock/cli";
import { pathKey, unless, withFd } from "@paddock/sys";
import type { Watcher } from "../driver.ts";
import { allRecords, checkedName, statePath, withLock } from "../records.ts";
import { areTexts, readStored, writeStored } from "../stored.ts";
import { checkedImage } from "./disk.ts";
import { download, shownUrl } from "./download.ts";
import { ARCH } from "./host.ts";
import type { Machine } from "./machine.ts";
import { releaseNamed, USUAL_RELEASE, urlOfRelease } from "./releases.ts";

const CAPTURED = "captured:";

/** Machines' disks rest on these files, so they are no cache. Each image has a folder. */
const storePath = (...names: string[]): string => statePath("images", ...names);
export const imageFile = (base: string): string => storePath(base, "disk");

interface Source {
  /** What `images` lists. */
  image: string;
  /** Its folder in the store. */
  base: string;
  fetch(path: string, watcher: Watcher): Promise<void>;
}

function sourceAt(url: URL, release?: string): Source {
  const image = release ?? shownUrl(url);
  return {
    image,
    base: pathKey(release ?? image + url.hash + (url.search && `?${pathKey(`${url.search}/`)}`)),
    fetch(path, watcher) {
      watcher.step(t`downloading ${image}`);
      return download(url, path, release !== undefined, watcher);
    },
  };
}

/** The user's file is copied, since a change to it would ruin every disk that rests on it. */
function sourceIn(image: string): Source {
  const found = statSync(image, { throwIfNoEntry: false });
  if (!found?.isFile())
    throw new Failure(image, t`no such image`, t`give a release such as ubuntu:24.04, a URL, or the path of a file`);
  return {
    image,
    base: pathKey(`${found.size} ${found.mtimeMs} ${found.ino} ${image}`),
    async fetch(path, watcher) {
      checkedImage(image, image);
      watcher.step(t`copying ${image}`);
      rmSync(path, { force: true });
      await copyFile(image, path, constants.COPYFILE_FICLONE);
    },
  };
}

function sourceOf(image: string): Source {
  if (image.startsWith(CAPTURED)) {
    return { image, base: pathKey(image), fetch: () => Promise.reject(new Failure(image, t`no such image`)) };
  }
  const release = releaseNamed(image);
  const address = release ? urlOfRelease(release, ARCH, process.env) : image.trim();
  if (!release && /^file:/i.test(address)) return sourceIn(fileURLToPath(address));
  if (!release && !/^[a-z]+:\/\//i.test(address)) return sourceIn(resolve(image));
  if (/^https?:/i.test(address) && URL.canParse(address)) return sourceAt(new URL(address), release);
  throw new Failure(address.replace(/\/\/[^/]*@/, "//"), t`not an http or https URL`);
}

async function store({ image, base, fetch }: Source, watcher: Watcher): Promise<void> {
  mkdirSync(storePath(base), { recursive: true, mode: 0o700 });
  writeStored(storePath(base, "image.json"), { image });
  const unfinished = storePath(base, "new");
  try {
    await fetch(unfinished, watcher);
    checkedImage(unfinished, image);
    chmodSync(unfinished, 0o400);
    withFd(openSync(unfinished, "r"), fsyncSync);
    renameSync(unfinished, imageFile(base));
  } finally {
    rmSync(unfinished, { force: true });
    if (readdirSync(storePath(base)).length === 1) rmSync(storePath(base), { recursive: true });
  }
}

/** Gets an image if need be. Nobody removes it while `use` runs, which is to name it in a machine's record. */
export function withImage(image: string | undefined, watcher: Watcher, use: (base: string) => void): Promise<void> {
  const source = sourceOf(image ?? USUAL_RELEASE);
  return withLock(`image-${source.base}`, async () => {
    if (!existsSync(imageFile(source.base))) await store(source, watcher);
    use(source.base);
  });
}

const userOf = (base: string): string | undefined =>
  allRecords().find((record) => record.driver === "qemu" && (record as Machine).details.base === base)?.name;

function refuseIfUsed(image: string, base: string): void {
  const name = userOf(base);
  if (name) throw new Failure(image, t`the machine ${name} uses this image`, t`destroy that machine first`);
}

/** Stores what `make` writes to the path, in place of an unused image of this label. Returns the image's name. */
export async function storeCaptured(
  label: string,
  make: (path: string) => Promise<void>,
  watcher: Watcher,
): Promise<string> {
  const { image, base } = sourceOf(CAPTURED + checkedName(label));
  await withLock(`image-${base}`, async () => {
    refuseIfUsed(image, base);
    await store({ image, base, fetch: make }, watcher);
  });
  return image;
}

function stored(): { image: string; base: string }[] {
  return (unless(["ENOENT"], () => readdirSync(storePath())) ?? []).sort().flatMap((base) => {
    const note = readStored<{ image: string }>(storePath(base, "image.json"), ({ image }) => areTexts([image]));
    return note ? [{ image: note.image, base }] : [];
  });
}

export async function listImages(): Promise<{ image: string; isInUse: boolean }[]> {
  const inUse = new Map<string, boolean>();
  // A path or a URL can have given several. It counts as in use where none of them could go.
  for (const { image, base } of stored()) inUse.set(image, (inUse.get(image) ?? true) && userOf(base) !== undefined);
  return Array.from(inUse, ([image, isInUse]) => ({ image, isInUse }));
}

export async function removeImage(image: string): Promise<void> {
  const bases = stored().flatMap((one) => (one.image === image ? [one.base] : []));
  const unused = bases.filter((base) => !userOf(base));
  for (const base of unused.length > 0 ? unused : bases) {
    await withLock(`image-${base}`, async () => {
      refuseIfUsed(image, base);
      rmSync(imageFile(base), { force: true });
      rmSync(storePath(base), { recursive: true, force: true });
    });
  }
}
