import type { Driver } from "@paddock/machines";
import { told } from "./job.ts";
import { plainRun } from "./job-failure.ts";

export interface Inventory {
  agents: { type: string; version: string; previous: string | undefined }[];
  running: { pid: number; type: string; version: string; label: string; cwd: string }[];
  /** The stamp of each bundle that has been installed. */
  stamps: Map<string, string>;
  /** The version of each package that was asked about and is installed. */
  packages: Map<string, string>;
  hasNode: boolean;
}

/** What a running guest holds, by one guest command. Its texts are the guest's own, so make them printable. */
export async function readInventory(
  driver: Driver,
  machine: string,
  packages: string[] = [],
  { timeout }: { timeout?: number } = {},
): Promise<Inventory> {
  const outcome = await plainRun(driver, machine)({ scripts: ["jobs/inventory"], args: packages, timeout });
  const pairs = (rows: string[][]) => new Map(rows.map(([key = "", value = ""]) => [key, value]));
  return {
    agents: told(outcome, "agent").map(([type = "", version = "", previous]) => ({
      type,
      version,
      previous: previous || undefined,
    })),
    running: told(outcome, "running").map(([pid, type = "", version = "", ...rest]) => {
      const [label = "", ...cwd] = rest.join(" ").split("\t");
      return { pid: Number(pid), type, version, label, cwd: cwd.join("\t") };
    }),
    stamps: pairs(told(outcome, "done")),
    packages: pairs(told(outcome, "package").filter(([, , status]) => status === "installed")),
    hasNode: told(outcome, "node").length > 0,
  };
}
