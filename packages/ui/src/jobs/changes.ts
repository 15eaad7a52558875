import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { count, someOf } from "@paddock/cli";
import { type Fork, openFork } from "@paddock/forks";
import { quotePath } from "@paddock/patch";
import { type BytePath, toText } from "@paddock/sys";
import { type Change, gitMode } from "@paddock/tree";
import type { Changes, FileChange, Note } from "../api.ts";
import type { Comparison, Tickets } from "../tickets.ts";

/** Two names that differ only in bytes that are not UTF-8 still look different. */
export const nameOf = (path: BytePath): string =>
  isUtf8(Buffer.from(path, "latin1")) ? toText(path) : quotePath(path);

/** The later side, by its contents, and then the earlier. */
export function stampOfChange({ after, since = "" }: Change & { since?: string }): string {
  const hash = createHash("sha256").update(after ? gitMode(after).toString(8) : "");
  for (const chunk of after?.chunks() ?? []) hash.update(chunk);
  return `${hash.digest("base64url").slice(0, 27)} ${since}`;
}

/** A file that a running agent cuts or removes meanwhile must not cost the list. No version matches its stamp. */
export function stampInList(change: Change): string {
  try {
    return stampOfChange(change);
  } catch {
    return "changing";
  }
}

export const kindOf = ({ before, after }: Change): FileChange["kind"] =>
  before ? (after ? "modified" : "deleted") : "added";

export const unreadableNotes = (paths: BytePath[]): Note[] =>
  paths.length > 0
    ? [[`${count(paths.length, "path")} cannot be read, so this list is incomplete`, someOf(paths.map(nameOf))]]
    : [];

export function listing(
  tickets: Tickets,
  of: Comparison,
  files: Omit<FileChange, "name" | "proof">[],
  notes: Note[],
): Changes {
  const comparison = tickets.issue("comparison", of);
  return {
    comparison,
    files: files.map((file) => ({ ...file, name: nameOf(file.key), proof: tickets.sign(comparison, file.key) })),
    notes,
  };
}

export async function withFork<T>(path: string, use: (fork: Fork) => T | Promise<T>): Promise<T> {
  const fork = openFork(path);
  try {
    return await use(fork);
  } finally {
    fork.close();
  }
}
