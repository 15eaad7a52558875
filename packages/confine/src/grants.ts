import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Failure, shellWord } from "@paddock/cli";
import { type Link, type Rule, refuseTooMany } from "@paddock/sandbox";
import { isWithin, resolveLinks } from "@paddock/sys";
import { absolute, type Host } from "./host.ts";

/** A path that the user opened. */
export interface Grant extends Rule {
  /** Absolute, but with its links as the user wrote them. */
  named: string;
  links: Link[];
  isFolder: boolean;
}

export const OPTION_FOR = { write: "-w", read: "-r", socket: "--socket" } as const;
export type Typed = Record<keyof typeof OPTION_FOR, readonly string[]>;

function toGrant(host: Host, access: keyof Typed, typed: string, mayBeNew: readonly string[]): Grant {
  const reason = `${OPTION_FOR[access]} ${shellWord(typed)}`;
  const named = resolve(absolute(host, typed));
  const { path, exists, links } = resolveLinks(absolute(host, typed));
  if (!exists && !(access === "write" && mayBeNew.includes(named))) {
    throw new Failure(reason, "no such file or folder", access === "socket" ? undefined : "make it first");
  }
  const stat = exists ? statSync(path) : undefined;
  if (access === "socket" && !stat?.isSocket()) throw new Failure(reason, "is not a UNIX socket");
  if (access !== "socket" && stat?.isSocket()) throw new Failure(reason, "is a socket", "open it with --socket");
  return { path, access, reason, named, links, isFolder: stat?.isDirectory() ?? true };
}

/** Resolves the paths of -w, -r and --socket. Only the folders in `mayBeNew` need not exist yet. */
export function resolveGrants(host: Host, typed: Typed, mayBeNew: readonly string[]): Grant[] {
  refuseTooMany(typed.write.length + typed.read.length + typed.socket.length);
  return (["write", "read", "socket"] as const).flatMap((access) =>
    typed[access].map((path) => toGrant(host, access, path, mayBeNew)),
  );
}

/** A link in a folder that a sandbox can write may be an earlier run's, put there to turn a grant elsewhere. */
export function refuseSteered(grant: Grant, writable: readonly string[]): void {
  const leadsOut = ({ path }: Link) => writable.some((top) => isWithin(path, top) && !isWithin(grant.path, top));
  const link = grant.links.find(leadsOut);
  if (!link) return;
  const problem = `${link.path} is a link that a confined command could have made`;
  throw new Failure(grant.reason, problem, `if you mean ${grant.path}, name that`);
}

/** confine trusts what lies in these folders, so no sandbox may write there. */
export function refuseOwnFolders(rule: Rule, own: readonly string[]): void {
  const folder = own.find((path) => isWithin(path, rule.path) || isWithin(rule.path, path));
  if (rule.access !== "write" || !folder) return;
  const problem = `would let the command change ${folder}, which confine relies on`;
  throw new Failure(rule.reason, problem, "name a folder that lies apart from it");
}
