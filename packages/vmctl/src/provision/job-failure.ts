import { Failure, t } from "@paddock/cli";
import type { Driver } from "@paddock/machines";
import { isReport, type Job, type Outcome, runJob, told } from "./job.ts";

const SENTENCES = new Map<string, (detail: string) => string>([
  ["unavailable", (version) => (version ? t`version ${version} is not available` : t`no release was found`)],
  ["no-package", (name) => t`the machine's package sources do not offer ${name}`],
  ["checksum", (url) => t`${url} does not match its SHA-256`],
  ["no-member", (path) => t`the archive does not hold exactly one file named ${path}`],
  ["no-previous", () => t`there is no earlier version to go back to`],
]);

function lastWords({ stdout, stderr, status }: Outcome): string {
  const lines = (text: string) =>
    text
      .slice(-20_000)
      .split(/[\r\n]/)
      .map((line) => line.trim())
      .filter((line) => line && !isReport(line) && !/^npm (warn|notice|error A complete log)/.test(line));
  const all = [lines(stderr), lines(stdout)].find((some) => some.length > 0);
  if (!all) return t`it ended with status ${status}`;
  // A stack trace or a build ends far from its cause.
  const cause = all.slice(0, -4).find((line) => /^(\w*error|fatal|E)\b/i.test(line));
  const said = [...(cause ? [cause] : []), ...all.slice(-4)].map((line) => line.slice(0, 300));
  // Installers quote the proxy that they could not use.
  return said.join("; ").replace(/\/\/[^\s/]*@/g, "//");
}

/** The problem that a job named. One from which it went on does not count. */
function problemOf({ reports }: Outcome): string[] | undefined {
  const last = reports.findLast(({ kind }) => kind === "problem" || kind === "old-node");
  return last?.kind === "problem" ? last.words : undefined;
}

/** Whether a job may have failed for want of a host. */
export const mayBeNetwork = (outcome: Outcome): boolean => problemOf(outcome) === undefined;

/** The package sources that a job has tried. */
export const hostsTried = (outcome: Outcome): string[] => told(outcome, "hosts").flat();

export function jobFailure(subject: string, outcome: Outcome, nextStep?: string): Failure {
  const [kind = "", ...words] = problemOf(outcome) ?? [];
  const detail = words.join(" ").slice(0, 400);
  if (kind === "broken") return new Failure(subject, t`version ${detail} does not run: ${lastWords(outcome)}`);
  if (kind === "check") return new Failure(subject, t`the check \`${detail}\` failed: ${lastWords(outcome)}`);
  return new Failure(subject, SENTENCES.get(kind)?.(detail) ?? lastWords(outcome), nextStep);
}

/** Runs jobs that need no network. A failure has `subject` as its subject. */
export const plainRun =
  (driver: Driver, machine: string, subject = machine) =>
  async (job: Job): Promise<Outcome> => {
    const outcome = await runJob(driver, machine, job);
    if (outcome.status !== 0) throw jobFailure(subject, outcome);
    return outcome;
  };
