// What the channel adds to a run that never uses it, and how the session log grows.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withProject } from "./inputs.ts";
import { costOf, growth, race } from "./race.ts";
import { scratch } from "./shell.ts";

/** Both sides read a config, so that they differ only in the channel. */
function runWithOpen(enabled: boolean): string {
  const folder = join(scratch, `open-${enabled}`);
  mkdirSync(join(folder, "confine"), { recursive: true });
  writeFileSync(join(folder, "confine/config.yaml"), `bridges: {open: {enabled: ${enabled}}}\n`);
  return `XDG_CONFIG_HOME=${folder} confine -d . true 2>&1`;
}

withProject("small", (cwd) => {
  race({
    job: "`confine -d . true`, with the bridges' channel",
    cwd,
    ours: { name: "confine", script: runWithOpen(true) },
    peers: [{ name: "no channel", script: runWithOpen(false), target: 0.95 }],
    runs: 31,
  });
});

function listing(runs: number) {
  const state = join(scratch, `state-${runs}`);
  const run = { command: ["claude", "..."], profile: "claude", project: "/code/proj", fork: "/code/proj.1" };
  const lines = Array.from({ length: runs }, (_, at) => {
    const start = new Date(Date.UTC(2026, 0, 1, 0, at)).toISOString();
    return `${JSON.stringify({ format: 1, id: `${at}`, ...run, start, seconds: 50, ending: { code: 0 }, refused: [] })}\n`;
  });
  mkdirSync(join(state, "confine/sessions"), { recursive: true });
  writeFileSync(join(state, "confine/sessions/log.jsonl"), lines.join(""));
  return costOf(scratch, `XDG_STATE_HOME=${state} confine --sessions`);
}

growth("`confine --sessions`, 100,000 runs", listing(10_000), listing(100_000));
