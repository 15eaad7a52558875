import { LAST_KNOWN_CALL, numberOf, PROCESSORS, type Processor, type SyscallName } from "./numbers.ts";
import { E } from "./syscall.ts";

/** "ask" hands the call to the supervisor, "pretend" reports success without making it, and an error refuses it. */
export type Verdict = "allow" | "ask" | "pretend" | keyof typeof E;

/** A test of the low 32 bits of an argument, which is all that the kernel reads of an `int`. */
export type Condition = { arg: number; mask?: number } & ({ oneOf: number[] } | { noneOf: number[] });

export interface Clause {
  calls: SyscallName[];
  when?: Condition[];
  verdict: Verdict;
}

type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const and = (mask: number): Instruction => [0x54, 0, 0, mask];
const ifEqual = (value: number, then: number, otherwise: number): Instruction => [0x15, then, otherwise, value];
const ifAbove = (value: number, then: number, otherwise: number): Instruction => [0x25, then, otherwise, value];

const AT = { number: 0, processor: 4, args: 16 };
const RETURN = { allow: 0x7fff0000, ask: 0x7fc00000, pretend: 0x50000 };
const LONGEST_JUMP = 255;

export const codeOf = (verdict: Verdict): number =>
  verdict in RETURN ? RETURN[verdict as keyof typeof RETURN] : RETURN.pretend | E[verdict as keyof typeof E];

const give = (verdict: Verdict): Instruction => [0x06, 0, 0, codeOf(verdict)];

/** Runs `body` if the condition holds, and otherwise jumps past it. */
function guard(body: Instruction[], condition: Condition): Instruction[] {
  const values = "oneOf" in condition ? condition.oneOf : condition.noneOf;
  const tests = values.map((value, index) => {
    const left = values.length - 1 - index;
    return "oneOf" in condition ? ifEqual(value, left, left ? 0 : body.length) : ifEqual(value, left + body.length, 0);
  });
  const masking = condition.mask === undefined ? [] : [and(condition.mask)];
  return [load(AT.args + 8 * condition.arg), ...masking, ...tests, ...body];
}

/**
 * A seccomp program in which the first clause that fits a call decides, and a call that none fits is allowed.
 * Calls of another convention (i386, x32, 32-bit ARM) and calls newer than the table do not exist.
 */
export function compileFilter(clauses: Clause[], processor = process.arch as Processor): Buffer {
  const blocks = new Map<number, Instruction[]>();
  for (const { calls, when = [], verdict } of clauses) {
    const code = when.reduceRight(guard, [give(verdict)]);
    for (const number of calls.map((name) => numberOf(name, processor))) {
      if (number !== undefined) blocks.set(number, [...(blocks.get(number) ?? []), ...code]);
    }
  }
  const program = [load(AT.processor), ifEqual(PROCESSORS[processor].audit, 1, 0), give("ENOSYS")];
  program.push(load(AT.number), ifAbove(LAST_KNOWN_CALL, 0, 1), give("ENOSYS"));
  for (const [number, block] of blocks) {
    if (block.length >= LONGEST_JUMP) throw new RangeError(`too many clauses for system call ${number}`);
    program.push(ifEqual(number, 0, block.length + 1), ...block, give("allow"));
  }
  program.push(give("allow"));
  const words = program.flatMap(([code, ifTrue, ifFalse, operand]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    operand,
  ]);
  return Buffer.from(Uint32Array.from(words).buffer);
}
