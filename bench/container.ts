// vmctl's forms that need no machine, and those on a container beside podman's own.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/commands.ts";
import { withProject } from "./inputs.ts";
import { against, bareNode, median, record, shown } from "./race.ts";
import { scratch, sh } from "./shell.ts";

const MOST_ADDED_MS = 150;
const TIMINGS = join(scratch, "container.txt");

function raceWithoutMachine(project: string): void {
  const vmctl = "vmctl --config ../vmctl.yaml -y";
  sh(project, `${vmctl} init; ${vmctl} addmount`);
  for (const words of ["--help", "config check", "status", "bundles", "aliases --to ../aliases"]) {
    against(`\`vmctl ${words.replace(/ --to.*/, "")}\``, project, `${vmctl} ${words}`, bareNode(), 15);
  }
  const rsync = "rsync -a --delete . ../copy";
  sh(project, `${vmctl} backup --once; ${rsync}`);
  const job = "`vmctl backup --once`, nothing changed, mid tree";
  against(job, project, `${vmctl} backup --once`, { name: "rsync", script: rsync });
}

function racePodman(project: string): void {
  execFileSync(join(root, "node_modules/.bin/vitest"), ["run", "--config", "test/machines/race.config.mjs"], {
    cwd: root,
    stdio: ["ignore", "ignore", "inherit"],
    env: { ...process.env, TIMINGS, MID: project },
  });
  const rows = readFileSync(TIMINGS, "utf8")
    .split("\n")
    .map((line) => line.split("|"));
  for (const job of new Set(rows.map(([name]) => name))) {
    const [ours = 0, peer = 0] = ["ours", "peer"].map((side) =>
      median(
        rows.filter((row) => row[0] === job && row[1] === side).map(([, , start, end]) => Number(end) - Number(start)),
      ),
    );
    const added = Math.round(1000 * (ours - peer));
    const hasLimit = /^run(?!,)/.test(job ?? "");
    const ratio = `${(peer / ours).toFixed(2)}x, ${added < 0 ? "" : "+"}${added} ms`;
    const limit = hasLimit ? `+${MOST_ADDED_MS} ms` : "";
    record(`a container's ${job}`, shown(ours), `podman: ${shown(peer)}`, ratio, limit, added <= MOST_ADDED_MS);
  }
}

withProject("mid", (project) => {
  racePodman(project);
  // By now no file of the project is so new that a snapshot must read it again.
  raceWithoutMachine(project);
});
