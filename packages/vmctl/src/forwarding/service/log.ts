import { mkdirSync, readFileSync } from "node:fs";
import { statePath } from "@paddock/machines";
import { MISSING, unless } from "@paddock/sys";
import type { Job } from "./job.ts";

/** Where a job's messages go when there is no journal. */
export const logOf = ({ name }: Job): string => statePath("forward", `${name}.log`);

export const makeLogFolder = (): unknown => mkdirSync(statePath("forward"), { recursive: true, mode: 0o700 });

export const endOfLog = (job: Job): string[] =>
  (unless(MISSING, () => readFileSync(logOf(job), "utf8")) ?? "").split("\n").filter(Boolean).slice(-10);
