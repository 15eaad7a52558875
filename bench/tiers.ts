import { FORBID_NAMESPACES, hasNamespaces } from "../test/fixtures/namespaces.ts";

const MAP = "--map-user=1000 --map-group=1000";
const isRoot = process.geteuid?.() === 0;

/** The words before a command that make it an ordinary user's. For root, that is one who owns root's files. */
export const AS_USER = isRoot && hasNamespaces ? `unshare --user ${MAP}` : "";

/** The words before `confine` for each tier, as an ordinary user. They take a few milliseconds, which count against it. */
export const TIERS = [
  ...(hasNamespaces ? [{ name: "namespaces", via: AS_USER }] : []),
  { name: "supervisor", via: isRoot ? FORBID_NAMESPACES.replace("--map-current-user", MAP) : FORBID_NAMESPACES },
];
