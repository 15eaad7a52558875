import { t } from "@paddock/cli";
import { readRecord } from "@paddock/machines";
import { parseAuthority, parseHosts, ruleFor, wordThatAllows } from "@paddock/proxy";
import { guestScript } from "./guest-files.ts";
import { type Job, type Outcome, type Report, runJob } from "./job.ts";
import { hostsTried, jobFailure, mayBeNetwork } from "./job-failure.ts";
import { mirrorVariables, throughMirrors } from "./mirrors.ts";
import type { Target } from "./target.ts";

/** Runs a job in the machine, and fails in the task's name. */
export type Run = (job: Job) => Promise<Outcome>;

export interface Task {
  subject: string;
  /** Hosts or URLs that it downloads from. */
  hosts: string[];
  perform(run: Run): Promise<unknown>;
}

/** For a job that includes guest/furnish.sh. */
export const furnishings = (): Record<string, string> => ({
  env_text: guestScript("env"),
  launch_text: guestScript("launch"),
});

/** What a narrowed `net` lacks to reach these hosts or URLs. */
function wordsToAllow(net: readonly string[], places: readonly string[]): string[] {
  const list = parseHosts(net.filter((word) => word !== "none"));
  const words = throughMirrors(places, process.env).flatMap((place) => {
    const authority = place.replace(/^\w+:\/\/([^/]*@)?|\/.*/g, "");
    const target = parseAuthority(authority, place.startsWith("http:") ? 80 : 443);
    return target && !ruleFor(list, target) ? wordThatAllows(target) : [];
  });
  return [...new Set(words)];
}

function adviceFor({ spec }: Target, outcome: Outcome, toCome: readonly Task[]): string | undefined {
  if (spec.net === "open" || !mayBeNetwork(outcome)) return undefined;
  const words = wordsToAllow(spec.net, [...hostsTried(outcome), ...toCome.flatMap(({ hosts }) => hosts)]);
  if (words.length === 0) return undefined;
  return t`add to the net of ${spec.name}: ${words.join(", ")}; or run \`vmctl image update\` and make the machine anew`;
}

/** Performs tasks in order, with the mirrors and the proxy in force. */
export async function performTasks(target: Target, tasks: readonly Task[]): Promise<void> {
  const { driver, spec, watcher } = target;
  async function performAll(proxy: { env: Record<string, string> }): Promise<void> {
    for (const [at, { subject, perform }] of tasks.entries()) {
      function onReport({ kind, words }: Report): void {
        if (kind === "fetching") watcher.step(t`${spec.name}: installing ${subject} ${words.join(" ")}`);
        if (kind === "waiting") watcher.step(t`${spec.name}: waiting for another installation to end`);
        if (kind === "old-node") watcher.remark(t`${spec.name}: the agents' Node could not be updated`);
      }
      await perform(async (job) => {
        const env = { ...mirrorVariables(process.env), ...proxy.env, ...job.env };
        const outcome = await runJob(driver, spec.name, { ...job, env, onReport });
        if (outcome.status === 0) return outcome;
        throw jobFailure(`${spec.name}: ${subject}`, outcome, adviceFor(target, outcome, tasks.slice(at)));
      });
    }
  }
  const withProxy = () => target.withProxy(performAll, spec);
  if (driver.name !== "podman") return withProxy();
  // Installers run programs that the guest could have changed, and no keeper notes what a container writes.
  await (await import("../run/attend.ts")).attendChore(readRecord(spec.name)?.shares ?? [], withProxy);
}
