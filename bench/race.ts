import { sh } from "./shell.ts";

export interface Runner {
  name: string;
  /** Timed. */
  script: string;
  /** Not timed: run before and after each timing. */
  before?: string;
  after?: string;
  /** For one that takes a minute: it is timed in the first round alone. */
  once?: boolean;
}

export interface Peer extends Runner {
  /** How many times faster ours should be. 0.5 is "within 2x". Without one, the ratio is only shown. */
  target?: number;
}

export interface Race {
  job: string;
  cwd: string;
  ours: Runner;
  peers: Peer[];
  runs: number;
}

/** Prints a row of the results. */
export function record(job: string, ours: string, peer: string, ratio: string, target: string, met: boolean): void {
  console.log(`| ${job} | ${ours} | ${peer} | ${ratio} | ${target} | ${target && (met ? "met" : "MISSED")} |`);
}

export const HEADER = "| job | ours | peer | ratio | target | |\n|---|---|---|---|---|---|";

function secondsOf(cwd: string, { before, script, after }: Runner): number {
  if (before) sh(cwd, before);
  // The shell reads the clock, so that its own start is not counted.
  const clock = sh(cwd, `start=$EPOCHREALTIME; { ${script}\n} >/dev/null; echo $start $EPOCHREALTIME`);
  if (after) sh(cwd, after);
  const [start = 0, end = 0] = clock.split(" ").map(Number);
  return end - start;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
export const shown = (seconds: number): string =>
  seconds < 1 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(2)} s`;

/** Times ours and its peers in turn, and compares their medians. */
export function race({ job, cwd, ours, peers, runs }: Race): void {
  const runners = [ours, ...peers];
  const times = runners.map((): number[] => []);
  for (let round = 0; round < runs; round++) {
    for (const [index, runner] of runners.entries())
      if (round === 0 || !runner.once) times[index]?.push(secondsOf(cwd, runner));
  }
  const [own = 0, ...others] = times.map(median);
  for (const [index, { name, target }] of peers.entries()) {
    const theirs = others[index] ?? 0;
    const ratio = theirs / own;
    const goal = target ? `${target}x` : "";
    record(job, shown(own), `${name}: ${shown(theirs)}`, `${ratio.toFixed(2)}x`, goal, ratio >= (target ?? 0));
  }
}

/** The peer of a command that has next to nothing to do, and starts Node this many times. */
export const bareNode = (starts = 1): Peer => ({
  name: starts === 1 ? "node -e 0" : `${starts} times node -e 0`,
  script: "node -e 0\n".repeat(starts),
  target: 0.5,
});

/** Races two plain scripts. */
export const against = (job: string, cwd: string, script: string, peer: Peer, runs = 5): void =>
  race({ job, cwd, runs, ours: { name: "ours", script }, peers: [peer] });

export interface Cost {
  seconds: number;
  /** The peak resident memory of the largest process. */
  megabytes: number;
}

/** What one run of a script takes. It needs GNU time. */
export function costOf(cwd: string, script: string): Cost {
  const report = sh(cwd, `/usr/bin/time -f '%e %M' bash -ec "$1" 2>&1 >/dev/null | tail -n 1`, script);
  const [seconds = Number.NaN, kilobytes = Number.NaN] = report.split(" ").map(Number);
  return { seconds, megabytes: (kilobytes * 1024) / 1e6 };
}

export function weigh(job: string, cwd: string, script: string, limitMegabytes = 250): void {
  const { megabytes } = costOf(cwd, script);
  record(job, `${megabytes.toFixed(0)} MB`, "", "", `under ${limitMegabytes} MB`, megabytes < limitMegabytes);
}

/** Records how time and memory grew for a job `times` as large. A fifth is allowed for the machine's noise. */
export function growth(job: string, usual: Cost, larger: Cost, times = 10): void {
  const both = ({ seconds, megabytes }: Cost) => `${shown(seconds)}, ${megabytes.toFixed(0)} MB`;
  const grown = [larger.seconds / usual.seconds, larger.megabytes / usual.megabytes];
  const ratios = grown.map((ratio) => `${ratio.toFixed(1)} times`).join(", ");
  record(
    job,
    both(larger),
    `1/${times} of the job: ${both(usual)}`,
    ratios,
    `${times} times`,
    Math.max(...grown) <= times * 1.2,
  );
}
