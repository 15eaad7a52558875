import { shellWord } from "@paddock/cli";
import { type Driver, type Result, runInGuest } from "@paddock/machines";
import { guestScript } from "./guest-files.ts";

/** Scripts of guest/, which bash runs as one. */
export interface Job {
  scripts: string[];
  args?: string[];
  /** Shell variables, which what the job starts does not inherit. */
  variables?: Record<string, string>;
  env?: Record<string, string>;
  asRoot?: boolean;
  /** In milliseconds. */
  timeout?: number | undefined;
  onReport?(report: Report): void;
}

/** What a job says with `report`. It comes from the guest, so it may be anything. */
export interface Report {
  kind: string;
  words: string[];
}

export interface Outcome extends Result {
  reports: Report[];
}

const MARK = "@vmctl ";

export const isReport = (line: string): boolean => line.startsWith(MARK);

function reportsIn(text: string): Report[] {
  return text
    .split("\n")
    .filter(isReport)
    .map((line) => {
      const [kind = "", ...words] = line.slice(MARK.length).split(" ");
      return { kind, words };
    });
}

/** The words of each report of a kind. */
export const told = ({ reports }: Outcome, kind: string): string[][] =>
  reports.filter((report) => report.kind === kind).map(({ words }) => words);

/** Runs a job as one guest command. The guest keeps no copy, so it never holds another release's scripts. */
export async function runJob(driver: Driver, machine: string, job: Job): Promise<Outcome> {
  const { scripts, args = [], variables = {}, env = {}, asRoot = false, timeout = 0, onReport } = job;
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${shellWord(value)}`);
  // In braces, a text that is cut short does not run at all.
  const input = ["{", ...settings, ...["lib", ...scripts].map(guestScript), "}"].join("\n");
  let unfinished = "";
  function onOutput(chunk: Buffer, stream: string): void {
    if (stream !== "stderr" || !onReport) return;
    const text = unfinished + chunk;
    const end = text.lastIndexOf("\n") + 1;
    unfinished = text.slice(end, end + 1000);
    for (const report of reportsIn(text.slice(0, end))) onReport(report);
  }
  const command = ["/bin/bash", "-c", 'eval "$(/bin/cat)"', "vmctl", ...args];
  const result = await runInGuest(
    driver,
    machine,
    { command, env, asRoot },
    { input, mayFail: true, timeout, onOutput },
  );
  return { ...result, reports: reportsIn(result.stderr) };
}
