import type { Driver } from "@paddock/machines";
import type { Handle } from "../machine.ts";
import { type Inventory, readInventory } from "../provision/inventory.ts";

/** How long a guest may take over a question. */
export const PATIENCE_MS = 10_000;

const [MOST_ROWS, LONGEST_TEXT] = [200, 500];

/** A command that has been given up on is not followed into the guest, which would mean a second wait. */
export const impatient = (driver: Driver): Driver => ({
  ...driver,
  exec: async (name, command) => ({ ...(await driver.exec(name, command)), settle: async () => true }),
});

export type Agents = Pick<Inventory, "agents" | "running">;

const clipped = <Row extends object>(rows: Row[]): Row[] =>
  rows.slice(0, MOST_ROWS).map((row) => {
    const cells = Object.entries(row).map(([key, cell]) => [key, cell?.slice?.(0, LONGEST_TEXT) ?? cell]);
    return Object.fromEntries(cells);
  });

/** What a running guest says of its agents, in bounded time and size. */
export async function agentsIn({ vm, driver }: Handle): Promise<Agents> {
  const { agents, running } = await readInventory(impatient(driver), vm.name, [], { timeout: PATIENCE_MS });
  return { agents: clipped(agents), running: clipped(running) };
}
