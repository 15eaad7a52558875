import fc from "fast-check";
import { expect, test } from "vitest";
import { codeOf, compileFilter } from "../kernel/bpf.ts";
import { numberOf, PROCESSORS } from "../kernel/numbers.ts";
import { dutiesIn, needsSupervisor } from "./duties.ts";
import { filterFor } from "./filter.ts";

/** Runs a program as the kernel would. */
function execute(program: Buffer, audit: number, number: number, args: number[]): number {
  const data = [number, audit, 0, 0, ...args.flatMap((arg) => [arg, 0xdeadbeef])];
  for (let at = 0, value = 0; ; at += 8) {
    const [code, operand] = [program.readUInt16LE(at), program.readUInt32LE(at + 4)];
    if (code === 0x06) return operand;
    if (code === 0x20) value = data[operand / 4] >>> 0;
    else if (code === 0x54) value = (value & operand) >>> 0;
    else at += 8 * program[at + ((code === 0x15 ? value === operand : value > operand) ? 2 : 3)];
  }
}

function holds({ arg, mask = -1, oneOf, noneOf }, args): boolean {
  const isListed = (oneOf ?? noneOf).some((value) => (value | 0) === (args[arg] & mask));
  return oneOf ? isListed : !isListed;
}

const duties = fc
  .record({
    abi: fc.integer({ min: 2, max: 11 }),
    sharesHost: fc.boolean(),
    hasOutsideStream: fc.boolean(),
    network: fc.boolean(),
    canBorrowDescriptors: fc.func(fc.boolean()),
  })
  .map(dutiesIn);
const processor = fc.constantFrom("x64", "arm64");

test("the compiled filter decides each call as its first fitting clause does", () => {
  fc.assert(
    fc.property(duties, processor, fc.gen(), (duties, processor, draw) => {
      const clauses = filterFor(duties);
      const program = compileFilter(clauses, processor);
      for (const { calls, when = [] } of clauses) {
        const name = draw(fc.constantFrom, ...calls);
        const number = numberOf(name, processor);
        if (number === undefined) continue;
        const args = [0, 1, 2].map((index) => {
          const condition = when.find(({ arg }) => arg === index);
          const near = condition ? [...(condition.oneOf ?? condition.noneOf), condition.mask ?? 0] : [0];
          return draw(fc.boolean) ? draw(fc.constantFrom, ...near) : draw(fc.integer);
        });
        const fitting = clauses.find(
          (each) => each.calls.includes(name) && (each.when ?? []).every((c) => holds(c, args)),
        );
        expect(execute(program, PROCESSORS[processor].audit, number, args)).toBe(codeOf(fitting?.verdict ?? "allow"));
      }
    }),
    { numRuns: 50 },
  );
});

test("calls of another convention, or newer than the table, do not exist", () => {
  const [i386, arm] = [0x40000003, 0x40000028];
  fc.assert(
    fc.property(duties, processor, fc.nat(462), fc.integer({ min: 463 }), (duties, processor, known, unknown) => {
      const program = compileFilter(filterFor(duties), processor);
      const calls = [
        [i386, known],
        [arm, known],
        [PROCESSORS[processor].audit, unknown],
      ];
      for (const [audit, number] of calls) expect(execute(program, audit, number, [])).toBe(codeOf("ENOSYS"));
    }),
  );
});

test("a call is trapped only where a supervisor listens", () => {
  fc.assert(
    fc.property(
      duties,
      (duties) => filterFor(duties).some(({ verdict }) => verdict === "ask") === needsSupervisor(duties),
    ),
  );
});
