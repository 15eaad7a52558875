import { Failure, t } from "@paddock/cli";
import { type Driver, type Result, runInGuest } from "@paddock/machines";
import type { Handle } from "../machine.ts";
import { readInventory } from "../provision/inventory.ts";
import { type Agents, agentsFromFiles } from "./agents-from-files.ts";

/** How long a guest may take over a question. */
const PATIENCE_MS = 10_000;

const [MOST_ROWS, LONGEST_TEXT] = [200, 500];

/** A command that has been given up on is not followed into the guest, which would mean a second wait. */
const impatient = ({ vm, driver }: Handle): Driver => ({
  ...driver,
  exec: async (name, command) => ({
    ...(await driver.exec(name, command)),
    async settle(ending) {
      if ("code" in ending) return true;
      throw new Failure(vm.name, t`no answer within ${PATIENCE_MS / 1000} seconds`);
    },
  }),
});

/** Runs a quick command in a running guest, and does not wait long for it. */
export const askGuest = (machine: Handle, command: string[]): Promise<Result> =>
  runInGuest(impatient(machine), machine.vm.name, { command }, { timeout: PATIENCE_MS });

const clipped = <Row extends object>(rows: Row[]): Row[] =>
  rows.slice(0, MOST_ROWS).map((row) => {
    const cells = Object.entries(row).map(([key, cell]) => [key, cell?.slice?.(0, LONGEST_TEXT) ?? cell]);
    return Object.fromEntries(cells);
  });

/** What a running guest says of its agents, in bounded time and size. */
export async function agentsIn(machine: Handle): Promise<Agents> {
  const { agents, running } =
    (await agentsFromFiles(machine)) ??
    (await readInventory(impatient(machine), machine.vm.name, [], { timeout: PATIENCE_MS }));
  return { agents: clipped(agents), running: clipped(running) };
}
