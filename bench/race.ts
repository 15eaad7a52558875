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
  /** How many times faster ours should be. 0.5 is "within 2x". */
  target: number;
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
  console.log(`| ${job} | ${ours} | ${peer} | ${ratio} | ${target} | ${met ? "met" : "MISSED"} |`);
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
    record(job, shown(own), `${name}: ${shown(theirs)}`, `${ratio.toFixed(2)}x`, `${target}x`, ratio >= target);
  }
}

/** Records the peak resident memory of a script's largest process. It needs GNU time. */
export function weigh(job: string, cwd: string, script: string, limitMegabytes = 250): void {
  const report = sh(cwd, '/usr/bin/time -f %M bash -ec "$1" 2>&1 >/dev/null | tail -n 1', script);
  const megabytes = (Number(report) * 1024) / 1e6;
  record(job, `${megabytes.toFixed(0)} MB`, "", "", `under ${limitMegabytes} MB`, megabytes < limitMegabytes);
}
