// Where a base keeps the contents that its fork began with: in packs of its own, or as blobs of its history.
import { Failure, nearPath, shellWord, t } from "@paddock/cli";
import { findObjects, readBlob } from "@paddock/gitdir";
import { blobId } from "@paddock/patch";
import { type BytePath, type Folder, removeTree } from "@paddock/sys";
import {
  bytesVersion,
  isUntouched,
  liveVersion,
  type Packed,
  PackWriter,
  packedVersion,
  type Tree,
  type Version,
} from "@paddock/tree";
import type { Fork } from "./fork.ts";
import { historyPath, type Site } from "./history.ts";
import { IN_BASE } from "./layout.ts";
import type { BaseEntry } from "./manifest.ts";
import type { Staged } from "./stage.ts";
import { innermost } from "./tracked.ts";

/** Leads from the folder of packs to a file of the history. */
const UP = "../";

/** A file is compared, hashed and cut into lines in turn. */
let lastRead: { key: string; version: Version } | undefined;

function fromHistory(fork: Fork, { pack, offset, size }: Packed): Buffer {
  const file = pack.slice(UP.length);
  const bytes = readBlob(fork.baseFolder, { file, offset }, size);
  if (bytes) return bytes;
  const both = [fork.source, fork.path].map((path) => shellWord(nearPath(path))).join(" ");
  const nextStep = t`the source may share it, so run \`git fsck\` there; \`fsdiff ${both}\` needs no base`;
  throw new Failure(fork.baseFolder.nameOf(file), t`is damaged`, nextStep);
}

export function contentsOf(fork: Fork, packed: Packed): Version {
  const { pack, offset, mode, size } = packed;
  if (!pack.startsWith(UP)) return packedVersion(fork.packs, packed);
  function chunks(): Iterable<Buffer> {
    const key = `${fork.base}/${pack} ${offset}`;
    if (lastRead?.key !== key) lastRead = { key, version: bytesVersion(mode, fromHistory(fork, packed)) };
    return lastRead.version.chunks();
  }
  return { mode, size, chunks };
}

/** `digest` is the id of the blob that it has proved to be, if any. */
type ToKeep = BaseEntry & { digest?: string };

/** Gives each of a fork's files that has no place in the base, or is about to lose it, a place there. */
export function keepContents({ root, base }: Site, files: Tree<ToKeep>, staged: Staged): void {
  const { selection, repositories, packPrefix } = staged;
  const stale = new Set(staged.stale);
  const isLost = (pack: BytePath) =>
    pack.startsWith(UP) && (stale.has(pack.slice(UP.length)) || stale.has(pack.split("/", 3).slice(1).join("/")));
  const homeless: Tree<ToKeep> = new Map();
  const blobs = repositories.map((): ToKeep[] => []);

  /** An edit that came after the file was described must not pass for what the fork began with. */
  function reading<T>(path: BytePath, file: ToKeep, read: (version: Version) => T): T {
    const result = read(liveVersion(root, path, file));
    const now = root.stat(path);
    if (now && isUntouched(file, now)) return result;
    throw new Failure(root.nameOf(path), t`keeps changing`, t`try again`);
  }

  files.forEach((file, path) => {
    if (file.pack && !(stale.size > 0 && isLost(file.pack))) return;
    file.pack = "";
    homeless.set(path, file);
    if (!file.digest && selection.blobOf(path, file)) file.digest = reading(path, file, blobId);
    if (file.digest) blobs[innermost(repositories, path)]?.push(file);
  });
  for (const [at, repository] of repositories.entries()) {
    const [own = [], objects] = [blobs[at], `${historyPath(repository)}/objects`];
    if (own.length === 0) continue;
    const ids = own.map(({ digest }) => digest as string);
    const places = base
      .openFolder(objects)
      .use((folder) => findObjects(folder, ids, (file) => !stale.has(`${objects}/${file}`)));
    const names = new Map<BytePath, BytePath>();
    for (const file of own) {
      const place = places.get(file.digest as string);
      if (!place) continue;
      file.pack = names.get(place.file) ?? `${UP}${objects}/${place.file}`;
      file.offset = place.offset;
      names.set(place.file, file.pack);
    }
  }
  const rest = [...homeless].filter(([, file]) => !file.pack);
  if (rest.length === 0) return;
  base.openFolder(IN_BASE.packs).use((packs) => {
    const writer = new PackWriter(packs, `${packPrefix}-kept/0`);
    for (const [path, file] of rest) reading(path, file, (version) => Object.assign(file, writer.add(version)));
    writer.close();
  });
}

export function removeUnusedPacks(packs: Folder, entries: Tree<BaseEntry>): void {
  const used = new Set<BytePath>();
  for (const { pack } of entries.values()) used.add(pack);
  for (const folder of packs.list("")) {
    const names = packs.list(folder).map((name) => `${folder}/${name}`);
    const unused = names.filter((name) => !used.has(name));
    for (const path of unused.length === names.length ? [folder] : unused) removeTree(packs, path);
  }
}
