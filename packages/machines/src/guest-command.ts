import { type Ending, Failure, OWN_FAILURE, shellWord, t } from "@paddock/cli";
import { uniqueName } from "@paddock/sys";
import type { Driver, GuestCommand, Invocation } from "./driver.ts";
import { failureOf, type Result, type RunOptions, runProgram } from "./programs.ts";
import { maskInTrace, shortenInTrace } from "./trace.ts";

export const GUEST_USER = "ubuntu";
export const GUEST_HOME = "/home/ubuntu";

/** The one variable that carries all of a command's variables. Stock sshd and sudo both let `LC_*` through. */
export const CARRIER = "LC_VMCTL";
/** Is on the command line of the shell around each command. */
export const RUN_MARK = "vmctl-run-";
/** Linux allows 128 KiB for one variable. */
const MOST_CARRIED = 120 * 1024;

// Arguments: the run's name, the folder, the statuses that the transport also uses, the command.
// The shell stays, so that a signal becomes a status and `STOP` can find the run. Its own remarks go nowhere.
const RUN = [
  "trap : INT QUIT",
  // At the first level under sshd, `bash -c` reads the files that are meant for a terminal.
  "export SHLVL=1",
  "exec 3>&2 2>/dev/null",
  "(exec 2>&3 3>&-",
  `[ "$${CARRIER}" ] || { echo "vmctl: sshd or sudo in the guest drops ${CARRIER}" >&2; exit ${OWN_FAILURE}; }`,
  `cd -- "\${2:-$HOME}" 2>/dev/null || { echo "vmctl: $2: cannot enter this folder in the guest" >&2; exit ${OWN_FAILURE}; }`,
  `shift 3; eval "unset ${CARRIER} OLDPWD; $(printf %b "$${CARRIER}")"; exec "$@")`,
  "s=$?",
  `case " $3 " in *" $s "*) true >"/tmp/.$1"; esac`,
  "exit $s",
].join("; ");

// Arguments: the run's name in two halves, so that this shell does not find itself, and a signal.
const STOP = [
  `rm "/tmp/.$1$2" 2>/dev/null && exit`,
  `for f in $(printf %s "$1$2" | grep -lzxFf - /proc/[0-9]*/cmdline 2>/dev/null); do f=\${f%/*}; kill -s "$3" -- "-\${f#/proc/}" 2>/dev/null; done`,
  "exit 1",
].join("; ");

/** Shell text that sets the variables, with the characters that sudo objects to as escapes of `printf %b`. */
function carried(env: Record<string, string>): string {
  const lines = Object.entries(env).map(([name, value]) => {
    if (!/^[A-Za-z_]\w*$/.test(name) || value.includes("\0")) throw new Failure(name, t`not a usable variable`);
    return `export ${name}=${shellWord(value)};`;
  });
  const text = `${lines.join("")}:`.replace(
    /[\\/%]/g,
    (found) => `\\0${found.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  if (Buffer.byteLength(text) > MOST_CARRIED) throw new Failure("", t`the command's variables take more than 120 KiB`);
  return text;
}

/** A way to run words in a guest as the leader of a process group, with `CARRIER` passed on. */
export interface Transport {
  argv(words: string[], how: Pick<GuestCommand, "asRoot" | "hasTerminal">): string[];
  /** The statuses with which it reports trouble of its own. */
  ownStatuses: number[];
}

/** The host's program for a command in a guest. */
export function invocationOf(transport: Transport, guestCommand: GuestCommand): Invocation {
  const { command, cwd = "", env = {}, asRoot = false } = guestCommand;
  const { ownStatuses } = transport;
  const id = uniqueName();
  shortenInTrace(RUN, "(wrapper)");
  maskInTrace(...Object.values(env));
  const words = ["sh", "-c", RUN, "vmctl", RUN_MARK + id, cwd, ownStatuses.join(" "), ...command];
  // Neither ssh nor podman ends a command that has lost its caller.
  async function settle(ending: Ending, signal: NodeJS.Signals, wasInterrupted = false): Promise<boolean> {
    if ("code" in ending && !ownStatuses.includes(ending.code) && !wasInterrupted) return true;
    const stop = transport.argv(["sh", "-c", STOP, "vmctl", RUN_MARK, id, signal.slice("SIG".length)], { asRoot });
    return (await runProgram(stop, { mayFail: true, timeout: 30_000 })).status === 0;
  }
  return { argv: transport.argv(words, guestCommand), env: { [CARRIER]: carried(env) }, settle };
}

/** Runs a command in a running guest, and captures what it prints. A lost connection fails even with `mayFail`. */
export async function runInGuest(
  driver: Pick<Driver, "exec">,
  name: string,
  command: GuestCommand,
  options: RunOptions = {},
): Promise<Result> {
  const result = await runProgram(await driver.exec(name, command), { ...options, mayFail: true });
  if (result.status !== 0 && !options.mayFail) throw failureOf(name, result);
  return result;
}
