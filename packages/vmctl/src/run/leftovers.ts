// A process that outlived its run would go on changing the mounts, with no snapshots and after the last check.
import { shellLine } from "@paddock/cli";

const PRCTL = process.arch === "arm64" ? 167 : 157;
const SET_CHILD_SUBREAPER = 36;

// Perl is part of every Debian and Ubuntu, and the setting outlasts exec.
const ADOPT = `syscall(${PRCTL}, ${SET_CHILD_SUBREAPER}, 1); delete $ENV{PERL_BADLANG}; exec @ARGV`;
const ADOPTING = `command -v perl >/dev/null && export PERL_BADLANG=0 && exec perl -e ${shellLine([ADOPT])} -- "$@"; exec "$@"`;

/** The command, as the parent of each process below it that loses its own. */
export const adoptingOrphans = (command: readonly string[]): string[] => ["sh", "-c", ADOPTING, "vmctl", ...command];

/** Twentieths of a second. */
const [GRACE, LAST_ROUND] = [40, 100];

/** Shell text that asks the children of a process to end, and then ends them. Without any, it starts no program. */
export const endChildren = (pid: string, firstRound = 0): string => `round=${firstRound} asked=
while [ $round -lt ${LAST_ROUND} ] && { left=; read -r left <"/proc/${pid}/task/${pid}/children"; [ "$left" ]; }; do
  for child in $left; do
    if [ $round -ge ${GRACE} ]; then kill -s KILL $child || sudo -n kill -s KILL $child
    elif [ $round -ge 0 ]; then case "$asked " in *" $child "*) ;; *) asked="$asked $child"; kill -s TERM $child ;; esac
    fi
  done
  round=$((round + 1)); sleep 0.05
done 2>/dev/null`;

/** The command that waits for an interrupted run, whose shell noted its number in `pidFile`, and ends it if need be. */
export const endRun = (pidFile: string): string[] => [
  "sh",
  "-c",
  `{ read -r pid <"$1"; } 2>/dev/null || exit 0\n${endChildren("$pid", -GRACE)}`,
  "vmctl",
  pidFile,
];
