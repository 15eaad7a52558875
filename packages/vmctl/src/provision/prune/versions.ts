import type { Driver } from "@paddock/machines";
import { told } from "../job.ts";
import { plainRun } from "../job-failure.ts";
import type { Survey } from "./unused.ts";

/** A guest that hangs must not hold up a scheduled run for ever. */
const PATIENCE_MS = 600_000;

/** The versions of agents, and of their Node, in a running guest that are neither selected, previous nor running. */
export function versionSurvey(driver: Driver, machine: string): Survey {
  const prune = (...args: string[]) =>
    plainRun(driver, machine)({ scripts: ["jobs/prune"], args, timeout: PATIENCE_MS });
  return {
    kind: "agent",
    place: machine,
    find: async () =>
      told(await prune(), "unused").map(([folder = ""]) => ({
        name: folder.replace(/^agents\//, "").replace(/\/(versions\/)?/, "@"),
        remove: async () => told(await prune(folder), "removed").length > 0,
      })),
  };
}
