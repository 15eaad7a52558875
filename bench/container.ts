// What `vmctl run` adds to the `podman exec` that starts the same agent.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/commands.ts";
import { median, record } from "./race.ts";
import { scratch } from "./shell.ts";

const MOST_ADDED_MS = 150;
const TIMINGS = join(scratch, "container.json");

execFileSync(join(root, "node_modules/.bin/vitest"), ["run", "--config", "test/machines/race.config.mjs"], {
  cwd: root,
  stdio: ["ignore", "ignore", "inherit"],
  env: { ...process.env, TIMINGS },
});

for (const [options, lines] of Object.entries<string>(JSON.parse(readFileSync(TIMINGS, "utf8")))) {
  const rounds = lines.split("\n").map((line) => line.split(" ").map(Number));
  const milliseconds = (at: number): number =>
    Math.round(1000 * median(rounds.map((clock) => (clock[at + 1] ?? 0) - (clock[at] ?? 0))));
  const [ours, peer] = [milliseconds(0), milliseconds(1)];
  const job = `\`${`vmctl run ${options}`.trim()}\` in a started container`;
  const added = ours - peer;
  record(job, `${ours} ms`, `podman exec: ${peer} ms`, `+${added} ms`, `+${MOST_ADDED_MS} ms`, added <= MOST_ADDED_MS);
}
