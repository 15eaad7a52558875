// Every snapshot is synced before it counts, so each run of rsync that writes is followed by `sync -f`.
import { shapes, twentyEdits, WARM, withProject } from "./inputs.ts";
import { race, record, weigh } from "./race.ts";
import { sh } from "./shell.ts";

const ROUNDS = 1000;
const SETTLE = "sync -f .";

const rsyncNext = "rsync -a --link-dest=../last ./ ../rsync/next; sync -f .";
const rotate = "mv ../rsync/last ../rsync/oldest; mv ../rsync/next ../rsync/last";

for (const size of shapes("mid", "large")) {
  withProject(size, (cwd) => {
    const runs = size === "large" ? 3 : 7;
    const copied = performance.now();
    const edit = `${twentyEdits(cwd)}; ${SETTLE}`;
    const startAfresh = `rm -rf ../backups-proj ../rsync; mkdir ../rsync; ${SETTLE}; ${WARM}`;

    race({
      job: `first snapshot, ${size}`,
      cwd,
      runs,
      ours: { name: "snapshot", before: startAfresh, script: "snapshot" },
      peers: [{ name: "rsync -a", before: startAfresh, script: "rsync -a ./ ../rsync/last; sync -f .", target: 1.5 }],
    });

    // Files that changed within a minute of a scan are read again, and a project's files are mostly older.
    sh(cwd, `sleep ${Math.max(61 - (performance.now() - copied) / 1000, 0).toFixed(1)}`);
    weigh(`memory of a first snapshot, ${size}`, cwd, "snapshot");

    race({
      job: `nothing changed, ${size}`,
      cwd,
      runs: 11,
      ours: { name: "snapshot", script: "snapshot" },
      peers: [{ name: "rsync -ani --delete", script: "rsync -ani --delete ./ ../rsync/last", target: 1.5 }],
    });

    const forgetOldest = `rm -rf ../rsync/oldest; ${SETTLE}`;
    race({
      job: `next snapshot after 20 edits, ${size}`,
      cwd,
      runs,
      ours: { name: "snapshot", before: edit, script: "snapshot" },
      peers: [{ name: "rsync -a --link-dest", before: forgetOldest, script: rsyncNext, after: rotate, target: 4 }],
    });

    sh(cwd, "snapshot prune --keep 2 --method tail");
    race({
      job: `a round at the retention limit, ${size}`,
      cwd,
      runs,
      ours: { name: "snapshot", before: edit, script: "snapshot" },
      peers: [
        {
          name: "rsync, rm -r",
          before: SETTLE,
          script: `${rsyncNext}; rm -r ../rsync/oldest`,
          after: rotate,
          target: 3,
        },
      ],
    });
    weigh(`memory of a round at the limit, ${size}`, cwd, `${edit}; snapshot`);
  });
}

for (const size of shapes("small")) {
  withProject(size, (cwd) => {
    // The loop prints a path for each round that finds a change, and the edit that follows makes the next find one.
    const script = `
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
