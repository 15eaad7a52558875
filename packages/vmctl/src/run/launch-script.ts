import { readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { OWN_FAILURE, printable, shellLine, shellWord, t } from "@paddock/cli";
import type { Share } from "@paddock/machines";
import { isWithin, MISSING, unless } from "@paddock/sys";
import { endChildren } from "./leftovers.ts";

/** All that is needed to start an agent in a guest. */
export interface GuestLaunch {
  /** The run's own folder in the guest, which goes when the run ends. So does all that is named `folder.*`. */
  folder: string;
  /** By path. */
  files: Map<string, string>;
  /** Where a link is to be, and what it leads to. */
  links: Map<string, string>;
  /** Comes first on PATH. */
  programs?: string;
  env: Record<string, string>;
  command: string[];
}

/** Shell text that fills the run's folder. */
export function setUpScript({ folder, files, links }: GuestLaunch): string {
  const folders = new Set([...files.keys(), ...links.keys()].map(dirname));
  folders.delete(folder);
  const programs = [...files].filter(([, contents]) => contents.startsWith("#!")).map(([path]) => path);
  return [
    `mkdir -m 700 ${shellLine([folder, ...[...folders].sort()])} || exit ${OWN_FAILURE}`,
    ...Array.from(
      files,
      ([path, contents]) => `printf %s ${shellWord(contents)} >${shellWord(path)} || exit ${OWN_FAILURE}`,
    ),
    ...Array.from(links, ([path, target]) => `ln -s ${shellLine([target, path])}`),
    ...(programs.length > 0 ? [`chmod 700 ${shellLine(programs)}`] : []),
  ].join("\n");
}

/** Shell text that enters the work folder, and stops the run where the guest does not see what the host has there. */
export function enterScript(share: Share, hostFolder: string): string {
  const subfolder = relative(share.source, hostFolder);
  const isShared = (name: string) =>
    !name.includes("\ufffd") &&
    !share.guestLocal.some((local) => isWithin(local, join(subfolder, name)) || isWithin(join(subfolder, name), local));
  const names = (unless(MISSING, () => readdirSync(hostFolder)) ?? []).filter(isShared).slice(0, 5);
  const seesOne = names.map((name) => shellWord(`./${name}`)).map((word) => `[ -e ${word} ] || [ -h ${word} ]`);
  const complaint = [
    `vmctl: ${printable(t`${hostFolder}: the guest does not see what is in this folder`)}`,
    `  ${t`repair the mount with \`vmctl doctor\``}`,
  ];
  const enter = `cd -- ${shellWord(join(share.target, subfolder))} 2>/dev/null`;
  return `${enter} && { ${seesOne.join(" || ") || ":"}; } || { printf '%s\\n' ${shellLine(complaint)} >&2; exit ${OWN_FAILURE}; }`;
}

/** A session that nobody watches would work on without snapshots, so it lasts no longer than the run. */
const inTmux = (folder: string) => `
tmux -u -S ${folder}/tmux new-session 'sh ${folder}/start; echo $? >${folder}/status'
while [ ! -s ${folder}/status ] && tmux -S ${folder}/tmux has-session 2>/dev/null; do
  echo ${shellWord(t`vmctl: the agent works on. Enter shows it again, and Ctrl-C ends it.`)} >&2
  trap 'exit 130' INT
  read -r _ || break
  tmux -u -S ${folder}/tmux attach
done
exit "$(cat ${folder}/status 2>/dev/null || echo 129)"`;

/** No shell of the user's is there to say `fg`, and an agent that has suspended itself waits for just that. */
const RESUMING = `trap : HUP INT QUIT; exec 3>&2 2>/dev/null; set -m
(exec "$@" 2>&3 3>&-)
while status=$?; [ $status -gt 128 ] && kill -s 0 %%; do fg >/dev/null; done
exit $status`;

// A shell with job control gives up once its terminal is closed, so it is not the one that clears up.
const ON_TERMINAL = `sh -c ${shellWord(RESUMING)} vmctl "$@"`;

export const pidFileOf = ({ folder }: GuestLaunch): string => `${folder}.pid`;

/** Shell text that runs `"$@"`, and clears up after it. */
export function runScript(launch: GuestLaunch, how: { usesTmux: boolean; hasTerminal: boolean }): string {
  const { folder, programs } = launch;
  const clearUp = [
    ...(how.usesTmux ? [`tmux -S ${folder}/tmux kill-server 2>/dev/null`] : []),
    endChildren("$$"),
    `rm -rf ${folder} ${folder}.*`,
  ];
  return [
    `trap ${shellWord(clearUp.join("\n"))} EXIT`,
    // The command has these signals too, and decides what they mean.
    "trap : HUP INT QUIT TERM",
    `echo $$ >${pidFileOf(launch)}`,
    ...(programs ? [`PATH=${programs}:$PATH`] : []),
    how.usesTmux ? inTmux(folder) : how.hasTerminal ? ON_TERMINAL : '"$@"',
  ].join("\n");
}
