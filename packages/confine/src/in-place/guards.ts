import { Failure, nearPath, shellWord, someOf } from "@paddock/cli";
import { isLinkedForSpace } from "@paddock/planted";
import type { Rule } from "@paddock/sandbox";
import { type BytePath, isWithin, type Stat, toBytePath, toText } from "@paddock/sys";
import type { Grant } from "../grants.ts";
import type { Inspection } from "./inspect.ts";

/** What keeps the promises inside a writable folder. */
export interface Guards {
  rules: Rule[];
  /** Hard links to replace by copies. */
  copies: Map<BytePath, Stat>;
  /** Paths of `-r` that open a secret file, on a tier that cannot keep them read-only. */
  waived: string[];
  /** Why the command must not run. */
  refusal: Failure | undefined;
}

/** Each is a mount, and a start should not take seconds. */
const MAX_HIDDEN = 500;
const LARGE_FILE = 16 * 2 ** 20;
const SECRET = "an ignored file that may hold secrets";
const LINKED = "a hard link to a file outside the folder";
const LOCKED = "a folder that cannot be searched for secrets";
const BASE = "the base of a fork";

function refuse(folder: string, rules: readonly Rule[], canHide: boolean): Failure {
  const names = rules.map(({ path }) => shellWord(nearPath(path)));
  const lines = [...new Set(rules.map(({ reason }) => reason))].map(
    (reason) => `${reason}: ${someOf(names.filter((_, at) => rules[at]?.reason === reason))}`,
  );
  const problem = canHide
    ? "holds too many files that must be closed"
    : "holds files that this machine's sandbox cannot close";
  const step = rules.some(({ reason }) => reason === BASE)
    ? "name a folder that holds no fork"
    : `open them with ${names.length > 5 ? "-r PATH" : names.map((name) => `-r ${name}`).join(" ")}, or work in a fork, without -d`;
  return new Failure(nearPath(folder), problem, [...lines, step].join("\n"));
}

/** Decides what to do about each thing that an inspection found. */
export function chooseGuards(found: Inspection, grants: readonly Grant[], canHide: boolean, isWork: boolean): Guards {
  const top = found.target.path;
  const isInPlace = isWork && !found.target.isFork;
  const guards: Guards = { rules: [], copies: new Map(), waived: [], refusal: undefined };
  const inside = grants.filter((grant) => isWithin(grant.path, top) && (isWork || grant.path !== top));
  const grantOf = (path: BytePath) => inside.find((grant) => isWithin(`${top}/${toText(path)}`, grant.path));
  const close = (path: BytePath, reason: string, access: Rule["access"] = "hidden") => {
    // A rule's path is text, so for any other name the folder above it has to do.
    const names = path.split("/");
    const end = names.findIndex((name) => toBytePath(toText(name)) !== name);
    guards.rules.push({
      path: [top, ...names.slice(0, end < 0 ? undefined : end).map(toText)].join("/"),
      access,
      reason,
    });
  };

  for (const [path, reason] of [
    ...found.secrets.map(([path]) => [path, SECRET] as const),
    ...(isInPlace ? found.scan.locked.map((path) => [path, LOCKED] as const) : []),
  ]) {
    const grant = grantOf(path);
    if (!grant) close(path, reason);
    else if (!canHide) guards.waived.push(grant.path);
  }
  for (const [path, stat] of found.linked) {
    const grant = grantOf(path);
    if (grant?.access === "write") continue;
    if (grant && !canHide) guards.waived.push(grant.path);
    if (grant && canHide && grant.path !== top) continue;
    // The user has named each file of any other folder as one to change, whatever other names it has.
    if (!isWork && !grant && !isLinkedForSpace(path)) continue;
    if (!grant && isInPlace && !isLinkedForSpace(path)) close(path, LINKED);
    else if (canHide && stat.size > LARGE_FILE) close(path, LINKED, "read");
    else guards.copies.set(path, stat);
  }
  for (const path of found.scan.bases) if (grantOf(path)?.access !== "write") close(path, BASE);

  const isHeld = canHide && guards.rules.length <= MAX_HIDDEN && !guards.rules.some(({ path }) => path === top);
  return guards.rules.length === 0 || isHeld ? guards : { ...guards, refusal: refuse(top, guards.rules, canHide) };
}
