// 32 sandboxes at once against 4, and how quickly confine refuses what is past its limits.
import { join } from "node:path";
import { withProject } from "./inputs.ts";
import { type Cost, costOf, growth, record, shown } from "./race.ts";
import { sh } from "./shell.ts";
import { TIERS } from "./tiers.ts";

/** Starts runs that wait for each other, and adds up the memory of all their processes while all are there. */
function atOnce(cwd: string, command: string, count: number): Cost {
  const script = `mkfifo ../up ../go; exec 3<>../up 4<>../go; start=$EPOCHREALTIME
    for i in $(seq ${count}); do ${command} sh -c 'echo; read line' >../up <../go 2>>../said & runs+=($!); done
    for run in "\${runs[@]}"; do read -t 60 <&3; done
    paused=$EPOCHREALTIME; below() { for pid in $(cat /proc/$1/task/*/children); do echo $pid; below $pid; done; }
    for run in "\${runs[@]}"; do for pid in $run $(below $run); do grep ^Pss: /proc/$pid/smaps_rollup; done; done >../pss
    resumed=$EPOCHREALTIME; for run in "\${runs[@]}"; do echo >&4; done
    for run in "\${runs[@]}"; do wait $run || { cat ../said >&2; exit 1; }; done
    echo $start $paused $resumed $EPOCHREALTIME $(awk '{ sum += $2 } END { print sum }' ../pss)
    rm -rf ../up ../go ../said ../proj.* ../.proj.*`;
  const [start = 0, paused = 0, resumed = 0, end = 0, kilobytes = 0] = sh(cwd, script).split(" ").map(Number);
  return { seconds: paused - start + end - resumed, megabytes: (kilobytes * 1024) / 1e6 };
}

const WAYS = {
  "forks of their own": "",
  "one fork": "-n one",
  "one folder": "-d .",
  "one folder, --net": "-d . --net npm",
};

const PAST_LIMITS = {
  "20,000 paths": ["mkdir ../open; (cd ../open; touch {1..20000})", "$(printf -- '-r ../open/%s ' {1..20000})"],
  "5,000 secret files": ["git init -q; echo '*.env' >.gitignore; touch {1..5000}.env", ""],
  "folders 1,500 deep": ["mkdir -p $(printf 'd/%.0s' {1..1500})", ""],
  "a project's file of 1 GB": ["truncate -s 1G .confine.yaml", ""],
};

withProject("tiny", (cwd) => {
  for (const { name, via } of TIERS) {
    for (const [way, args] of Object.entries(WAYS)) {
      const command = `${via} confine ${args}`;
      growth(`32 sandboxes at once in ${way}, ${name}`, atOnce(cwd, command, 4), atOnce(cwd, command, 32), 8);
    }
  }
  for (const [what, [setUp, args]] of Object.entries(PAST_LIMITS)) {
    sh(cwd, `mkdir -p ../limit/proj; cd ../limit/proj; ${setUp}`);
    const refused = `NODE_OPTIONS=--max-old-space-size=100 confine -d . ${args} true && exit 1 || test $? = 125`;
    sh(join(cwd, "../limit/proj"), refused);
    const { seconds, megabytes } = costOf(join(cwd, "../limit/proj"), refused);
    const cost = `${shown(seconds)}, ${megabytes.toFixed(0)} MB`;
    record(`confine refuses ${what}`, cost, "", "", "2 s, 250 MB", seconds < 2 && megabytes < 250);
    sh(cwd, "rm -rf ../limit");
  }
});
