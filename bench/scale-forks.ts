// Each job at its usual size and at ten times that: 800,000 files, and 100 forks.
import { type Costs, compare } from "./costs.ts";
import { shapes, twentyEdits, WARM, withProject } from "./inputs.ts";
import { costOf } from "./race.ts";
import { sh } from "./shell.ts";

function costsOfFiles(cwd: string): Costs {
  const after = (before: string, script: string) => {
    sh(cwd, before);
    return costOf(cwd, script);
  };
  return {
    fsfork: after(WARM, "fsfork"),
    "fsdiff after 20 edits": after(`cd ../proj.1; ${twentyEdits(cwd)}; sync -f .`, "fsdiff ../proj.1"),
    "fsfork --refresh": costOf(cwd, "fsfork --refresh --force ../proj.1"),
    "fsfork --rm": costOf(cwd, "fsfork --rm ../proj.1"),
  };
}

function costsOfForks(cwd: string, count: number): Costs {
  sh(cwd, `for number in $(seq ${count - 1}); do fsfork; done; sync -f .`);
  const forms = { "the last fork": "fsfork", "fsfork -l": "fsfork -l", "fsfork --prune": "fsfork --prune" };
  return Object.fromEntries(Object.entries(forms).map(([job, script]) => [job, costOf(cwd, script)]));
}

for (const shape of shapes("small")) {
  withProject(shape, (cwd) => compare("100 forks", [costsOfForks(cwd, 10), costsOfForks(cwd, 100)]));
}

const costs: Costs[] = [];
for (const shape of shapes("many", "tenfold")) withProject(shape, (cwd) => costs.push(costsOfFiles(cwd)));
compare("800,000 files", costs);
