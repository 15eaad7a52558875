import { type BytePath, type Stat, statOpen, unless } from "@paddock/sys";
import type { Ids } from "../guest-user.ts";
import { attributesReply, entryReply, type Request } from "./fuse.ts";
import { refusal } from "./no-links.ts";
import type { OpenFiles } from "./open-files.ts";
import type { Node, Tree } from "./tree.ts";

/** What the operations on one share have to work with. */
export interface Serving {
  tree: Tree;
  files: OpenFiles;
  source: string;
  isReadOnly: boolean;
  /** The guest's user, who is shown as the owner of everything. */
  owner: Ids;
  send(message: Buffer[]): void;
}

/** Returns the body of the reply, or undefined where the request takes none. */
export type Operation = (serving: Serving, request: Request) => Buffer | Promise<Buffer> | undefined;

export const versionOf = ({ size, ctime, ctimeRest }: Stat): string => `${size} ${ctime} ${ctimeRest}`;

/** Tells the guest what has a name. */
export function entry({ tree, owner }: Serving, parent: Node, name: BytePath, stat: Stat): Buffer {
  const node = tree.place(parent, name, stat);
  node.lookups++;
  node.told = versionOf(stat);
  return entryReply(node.id, node.generation, stat, owner);
}

/** Acts on a file by its name or, where it has lost that and is still open, by its descriptor. */
export function onFile<T>(
  { tree, files }: Serving,
  node: Node,
  byName: (folder: number, name: BytePath, stat: Stat) => T,
  byFd: (fd: number) => T,
): T {
  const done = unless(["ESTALE"], () => ({ result: tree.at(node, byName) }));
  if (done) return done.result;
  const fd = files.anyOf(node);
  if (fd === undefined) throw refusal("ESTALE");
  return byFd(fd);
}

export const statOf = (serving: Serving, node: Node): Stat => onFile(serving, node, (_, __, stat) => stat, statOpen);

export function attributes(serving: Serving, node: Node): Buffer {
  const stat = statOf(serving, node);
  node.told = versionOf(stat);
  return attributesReply(node.id, stat, serving.owner);
}
