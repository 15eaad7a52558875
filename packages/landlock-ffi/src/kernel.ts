import { getSystemErrorName } from "node:util";
import type Koffi from "koffi";
import { LandlockError } from "./error.ts";

// These numbers are the same on every processor but Alpha and MIPS.
const CREATE_RULESET = 444;
const ADD_RULE = 445;
const RESTRICT_SELF = 446;
const PR_SET_NO_NEW_PRIVS = 38;

function bind() {
  const koffi: typeof Koffi = require("koffi");
  const libc = koffi.load(null);
  return {
    errno: () => koffi.errno(),
    create: libc.func("long syscall(long, void *, size_t, long)"),
    add: libc.func("long syscall(long, long, long, void *, long)"),
    restrict: libc.func("long syscall(long, long, long)"),
    prctl: libc.func("int prctl(int, long, long, long, long)"),
  };
}

// Importing this package costs nothing until it is used, and works on any system.
let bound: ReturnType<typeof bind> | undefined;
function libc(): ReturnType<typeof bind> {
  bound ??= bind();
  return bound;
}

export const lastError = (): string => getSystemErrorName(-libc().errno());

function checked(result: number, call: string): number {
  if (result >= 0) return result;
  const code = lastError();
  throw new LandlockError(code, `${call} failed with ${code}`);
}

/** Negative on failure. */
export const query = (flag: number): number => libc().create(CREATE_RULESET, null, 0, flag);

/** Negative on failure. An older kernel accepts the fields that it lacks as long as they are zero. */
export const tryRuleset = (masks: bigint[]): number =>
  libc().create(CREATE_RULESET, BigUint64Array.from(masks), masks.length * 8, 0);

export const createRuleset = (masks: bigint[]): number => checked(tryRuleset(masks), "landlock_create_ruleset");

export const PATH_RULE = 1;
export const PORT_RULE = 2;

export function addRule(ruleset: number, type: number, rights: bigint, fdOrPort: number): void {
  const rule = new BigUint64Array([rights, BigInt(fdOrPort)]);
  // A descriptor takes the first four bytes of the field, whatever the byte order.
  if (type === PATH_RULE) new Int32Array(rule.buffer)[2] = fdOrPort;
  checked(libc().add(ADD_RULE, ruleset, type, rule, 0), "landlock_add_rule");
}

export function enforce(ruleset: number, flags: number): void {
  checked(libc().prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
  checked(libc().restrict(RESTRICT_SELF, ruleset, flags), "landlock_restrict_self");
}
