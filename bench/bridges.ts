// What the channel adds to a run that never uses it.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withProject } from "./inputs.ts";
import { race } from "./race.ts";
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
    runs: 61,
  });
});
