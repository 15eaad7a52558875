// Each job at its usual size and at ten times that: 800,000 files, and 1,000 snapshots.
import { join } from "node:path";
import { root } from "../scripts/commands.ts";
import { type Costs, compare } from "./costs.ts";
import { cached } from "./downloads.ts";
import { shapes, twentyEdits, WARM, withProject } from "./inputs.ts";
import { against, costOf } from "./race.ts";
import { scratch, sh } from "./shell.ts";

function costsOfFiles(cwd: string): Costs {
  const after = (before: string, script: string) => {
    sh(cwd, `${before}; sync -f .`);
    return costOf(cwd, script);
  };
  return {
    "first snapshot": after(WARM, "snapshot"),
    "nothing changed": costOf(cwd, "snapshot"),
    "next snapshot": after(twentyEdits(cwd), "snapshot"),
    "restore a tenth of the files": costOf(cwd, "snapshot restore --into ../tenth latest p*0"),
    "prune one": costOf(cwd, "snapshot prune --keep 1"),
  };
}

function costsOfSnapshots(count: number): Costs {
  const make = 'cd "$1"; node_modules/.bin/tsx bench/many-snapshots.ts "$2" "$3"';
  const original = cached(`snapshots-${count}`, (folder) => sh(folder, make, root, folder, `${count}`));
  sh(scratch, 'cp -a "$1" snapshots; cd snapshots/proj; snapshot; sync -f .', original);
  const cwd = join(scratch, "snapshots/proj");
  against(`list, ${count} snapshots`, cwd, "snapshot list", { name: "du -s", script: "du -s ../backups-proj/*" }, 3);
  const forms = {
    "next snapshot": "echo more >> f1; snapshot",
    list: "snapshot list",
    "list a file": "snapshot list f1",
    path: "snapshot path latest~50",
    restore: "snapshot restore latest~50",
    verify: "snapshot verify",
    "prune nine in ten": `snapshot prune --keep ${count / 10}`,
  };
  const costs = Object.fromEntries(Object.entries(forms).map(([job, script]) => [job, costOf(cwd, script)]));
  sh(scratch, "rm -rf snapshots");
  return costs;
}

compare("1,000 snapshots", [100, 1000].map(costsOfSnapshots));

const costs: Costs[] = [];
for (const shape of shapes("many", "tenfold")) withProject(shape, (cwd) => costs.push(costsOfFiles(cwd)));
compare("800,000 files", costs);
