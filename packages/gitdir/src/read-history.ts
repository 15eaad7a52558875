import { Failure } from "@paddock/cli";
import { type BytePath, closeFd, type Folder, readAt, temporaryName, toText } from "@paddock/sys";
import { readChunks, type Version } from "@paddock/tree";
import { type Git, outputLines } from "./run-git.ts";

export interface Tips {
  /** Object ids by ref name, HEAD included. */
  refs: Map<BytePath, string>;
  stashes: string[];
}

export function readTips(git: Git): Tips {
  const lines = outputLines(git(["show-ref", "--head"], { accept: [1] }));
  const refs = new Map(lines.map((line) => [line.slice(line.indexOf(" ") + 1), line.slice(0, line.indexOf(" "))]));
  const top = refs.get("refs/stash");
  refs.delete("refs/stash");
  return { refs, stashes: top ? [...new Set([top, ...outputLines(git(["rev-list", "-g", "refs/stash", "--"]))])] : [] };
}

export interface CommitInfo {
  id: string;
  parents: string[];
  author: string;
  email: string;
  /** Seconds since 1970, and the same by RFC 2822. */
  time: string;
  date: string;
  subject: string;
  message: string;
}

const rangeInput = (from: string[], known: Iterable<string>): string =>
  `${[...from, ...Array.from(known, (id) => `^${id}`)].join("\n")}\n`;

/** The ids of all objects that `from` reaches and `known` does not. */
export function objectsBetween(git: Git, from: string[], known: Iterable<string>): Set<string> {
  const args = ["rev-list", "--stdin", "--objects", "--no-object-names", "--missing=allow-any"];
  return new Set(from.length > 0 ? outputLines(git(args, { input: rangeInput(from, known) })) : []);
}

/** The commits that `from` reaches and `known` does not, parents first. */
export function commitsBetween(
  git: Git,
  from: Iterable<string>,
  known: Iterable<string>,
  options: string[] = [],
): CommitInfo[] {
  const wanted = [...from];
  if (wanted.length === 0) return [];
  const input = rangeInput(wanted, known);
  const format = "--format=%H%n%P%n%an%n%ae%n%at%n%aD%n%s%n%B";
  const records = git(["log", "--stdin", "-z", "--topo-order", "--reverse", format, ...options], { input }).split("\0");
  return records.filter(Boolean).map((record) => {
    const [id = "", parents = "", author = "", email = "", time = "", date = "", subject = "", ...body] =
      toText(record).split("\n");
    return {
      id,
      parents: parents.split(" ").filter(Boolean),
      author,
      email,
      time,
      date,
      subject,
      message: body.join("\n"),
    };
  });
}

export interface Blob {
  mode: number;
  id: string;
}

export interface BlobChange {
  path: BytePath;
  before: Blob | undefined;
  after: Blob | undefined;
  isSubmodule: boolean;
}

/** What each commit changes against its first parent, by commit id. A submodule has no blob. */
export function changesOf(git: Git, commits: readonly CommitInfo[]): Map<string, BlobChange[]> {
  const input = commits.map(({ id, parents }) => `${[id, ...parents.slice(0, 1)].join(" ")}\n`).join("");
  const fields = git(["diff-tree", "--stdin", "-r", "-z", "--root", "--no-renames"], { input }).split("\0");
  const blob = (mode = "", id = "") => (/^1[02]0/.test(mode) ? { mode: Number.parseInt(mode, 8), id } : undefined);
  const changes = new Map<string, BlobChange[]>();
  let current: BlobChange[] = [];
  for (let at = 0; at < fields.length - 1; at++) {
    const field = fields[at] as string;
    if (field.startsWith(":")) {
      const [oldMode, newMode, oldId, newId] = field.slice(1).split(" ");
      const isSubmodule = oldMode === "160000" || newMode === "160000";
      current.push({
        path: fields[++at] as BytePath,
        before: blob(oldMode, oldId),
        after: blob(newMode, newId),
        isSubmodule,
      });
    } else {
      current = [];
      changes.set(field, current);
    }
  }
  return changes;
}

/** The blobs that one commit has at the given paths. */
export function blobsAt(git: Git, commit: string, paths: ReadonlySet<BytePath>): Map<BytePath, Blob> {
  const blobs = new Map<BytePath, Blob>();
  for (const [, mode = "", id = "", path = ""] of git(["ls-tree", "-r", "-z", commit]).matchAll(
    /(\d+) blob (\w+)\t([^\0]*)\0/g,
  )) {
    if (paths.has(path)) blobs.set(path, { mode: Number.parseInt(mode, 8), id });
  }
  return blobs;
}

/** Unpacks blobs into a nameless file in `folder`, so that none has to fit in memory. They last until `close`. */
export function unpackBlobs(git: Git, ids: ReadonlySet<string>, folder: Folder) {
  const name = temporaryName();
  const fd = folder.createFile(name, 0o600);
  folder.unlink(name);
  git(["cat-file", "--batch"], { input: Array.from(ids, (id) => `${id}\n`).join(""), output: fd });
  const places = new Map<string, { size: number; offset: number }>();
  let at = 0;
  for (const id of ids) {
    const header = readAt(fd, Buffer.alloc(128), at)
      .toString("latin1")
      .match(/^\w+ blob (\d+)\n/);
    if (!header) throw new Failure(`git object ${id}`, "is missing");
    places.set(id, { size: Number(header[1]), offset: at + header[0].length });
    at += header[0].length + Number(header[1]) + 1;
  }
  return {
    versionOf({ id, mode }: Blob): Version {
      const { size, offset } = places.get(id) as { size: number; offset: number };
      return { mode, size, chunks: () => readChunks(fd, size, offset, () => `git object ${id}`) };
    },
    close: () => closeFd(fd),
  };
}
