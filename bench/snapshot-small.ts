// What is left when there is next to nothing to copy: the start of each form, and the memory of a loop.
import { shapes, withProject } from "./inputs.ts";
import { against, bareNode, race, record } from "./race.ts";
import { sh } from "./shell.ts";

const ROUNDS = 300;

for (const shape of shapes("tiny")) {
  withProject(shape, (cwd) => {
    const name = sh(cwd, 'basename "$(snapshot)"');
    for (const form of ["--help", "", "list", "list a.c", "path latest", "prune", "verify latest"]) {
      against(`\`${`snapshot ${form}`.trim()}\`, tiny`, cwd, `snapshot ${form}`, bareNode(), 9);
    }
    const afterEdit = (job: string, script: string, starts = 1) => {
      const ours = { name: "snapshot", before: "echo $$ >> a.c; sync -f .", script };
      race({ job: `${job}, tiny`, cwd, runs: 9, ours, peers: [bareNode(starts)] });
    };
    afterEdit("`snapshot` after an edit", "snapshot");
    afterEdit("`snapshot restore`", `snapshot restore ${name}`);
    afterEdit("`snapshot --every 5m -- true`", "snapshot --every 5m -- true", 3);

    // The loop prints a path for each round that finds a change, and the edit that follows makes the next find one.
    const script = `
      echo 0 > round
      coproc exec snapshot --every 0.01s
      for round in $(seq ${ROUNDS}); do
        read -r _ <&"\${COPROC[0]}"
        echo "$round" > round
        if ((round % 100 == 0)); then ps -o rss= -p "$COPROC_PID"; fi
      done
      kill "$COPROC_PID"; wait`;
    const megabytes = sh(cwd, script)
      .split("\n")
      .map((kilobytes) => (Number(kilobytes) * 1024) / 1e6);
    const [early = 0, late = 0] = [megabytes[0], megabytes.at(-1)];
    const shown = `${early.toFixed(0)} MB at round 100, ${late.toFixed(0)} MB at round ${ROUNDS}`;
    record("memory of a loop", shown, "", `${(late / early).toFixed(2)}x`, "flat", late < early * 1.15);
  });
}
