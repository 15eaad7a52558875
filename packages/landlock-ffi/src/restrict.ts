import { closeSync, fstatSync, openSync } from "node:fs";
import { LandlockError } from "./error.ts";
import { addRule, createRuleset, enforce, PATH_RULE, PORT_RULE } from "./kernel.ts";
import type { PathRule, Policy, PortRule, Selection } from "./policy.ts";
import { KINDS, type Kind, maskOf, NON_FOLDER_RIGHTS, rightsOf } from "./rights.ts";
import { abiVersion, unnamedRights, whyUnavailable } from "./support.ts";

const O_PATH = 0x200000;

const deniedBy = (policy: Policy, kind: Kind): Selection<string> =>
  (kind === "scopes" ? policy.scopes : policy[kind]?.deny) ?? [];

/** The flags of landlock_restrict_self that the policy asks for. */
const flagsOf = ({ log = {}, threads }: Policy) =>
  [
    { name: "log.self", bit: 1, abi: 7, isSet: log.self === false },
    { name: "log.programs", bit: 2, abi: 7, isSet: log.programs === true },
    { name: "log.nested", bit: 4, abi: 7, isSet: log.nested === false },
    { name: "threads", bit: 8, abi: 8, isSet: threads !== "calling" },
  ].filter((flag) => flag.isSet);

/** What the policy asks for that a kernel with this ABI cannot enforce. `restrictSelf` throws unless it is empty. */
export function unsupported(policy: Policy, abi = abiVersion()): string[] {
  const rights = KINDS.flatMap((kind) => {
    const denied = deniedBy(policy, kind);
    const known = maskOf(kind, rightsOf(abi)[kind]);
    if (denied === "all") return known ? [] : [kind];
    return denied.filter((name) => !(maskOf(kind, [name]) & known));
  });
  return [...rights, ...flagsOf(policy).flatMap((flag) => (flag.abi > abi ? [flag.name] : []))];
}

const selected = (kind: Kind, rights: Selection<string>, all: () => bigint): bigint =>
  rights === "all" ? all() : maskOf(kind, rights);

function allowPath(ruleset: number, denied: bigint, { path, rights }: PathRule): void {
  const fd = typeof path === "number" ? path : openSync(path, O_PATH);
  try {
    let mask = selected("files", rights, () => denied) & denied;
    if (!fstatSync(fd).isDirectory()) mask &= maskOf("files", NON_FOLDER_RIGHTS);
    if (mask) addRule(ruleset, PATH_RULE, mask, fd);
  } finally {
    if (fd !== path) closeSync(fd);
  }
}

function allowPort(ruleset: number, denied: bigint, { port, rights }: PortRule): void {
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw new RangeError(`${port} is not a port`);
  const mask = selected("ports", rights, () => denied) & denied;
  if (mask) addRule(ruleset, PORT_RULE, mask, port);
}

/**
 * Restricts this process and all that it starts, for good, and sets no_new_privs. It enforces the whole policy or
 * throws having enforced none of it.
 */
export function restrictSelf(policy: Policy): void {
  const abi = abiVersion();
  const missing = unsupported(policy, abi);
  if (abi === 0 || missing.length > 0) {
    const problem = whyUnavailable() ?? `Landlock ABI ${abi} cannot enforce: ${missing.join(", ")}`;
    throw new LandlockError("UNSUPPORTED", problem, missing);
  }
  const masks = KINDS.map((kind) =>
    selected(kind, deniedBy(policy, kind), () => maskOf(kind, rightsOf(abi)[kind]) | unnamedRights(kind)),
  );
  const [files = 0n, ports = 0n] = masks;
  const ruleset = createRuleset(masks);
  try {
    for (const rule of policy.files?.allow ?? []) allowPath(ruleset, files, rule);
    for (const rule of policy.ports?.allow ?? []) allowPort(ruleset, ports, rule);
    enforce(
      ruleset,
      flagsOf(policy).reduce((flags, { bit }) => flags | bit, 0),
    );
  } finally {
    closeSync(ruleset);
  }
}
