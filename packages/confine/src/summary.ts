import { nearPath, notice, shellWord, someOf } from "@paddock/cli";
import { describeWork, type Fork, isAllApplied, type Work } from "@paddock/forks";
import { runUnasked } from "@paddock/planted";
import { toText } from "@paddock/sys";
import { holdsCredential } from "./credentials.ts";
import { OPTION_FOR } from "./grants.ts";
import type { Request } from "./request.ts";

/** The call that goes back into a fork, with the same grants. The command's arguments were for this run alone. */
function resumeLine(fork: Fork, { typed, command, isDefaultCommand }: Request): string {
  const withoutSecret = (text: string) =>
    text.replace(/^([^=]*)=(.*)$/s, (all, name, value) => (holdsCredential(name, value) ? name : all));
  const each = (option: string, values: readonly string[]) => values.flatMap((value) => [option, value]);
  const [program = ""] = command;
  return [
    "confine",
    ...(fork.name === undefined ? ["-d", nearPath(fork.path)] : ["-n", fork.name]),
    ...(["write", "read", "socket"] as const).flatMap((access) => each(OPTION_FOR[access], typed[access])),
    ...each("-e", typed.env.map(withoutSecret)),
    ...each("-p", typed.profile ? [typed.profile] : []),
    ...(["net", "port", "secret", "allow"] as const).flatMap((name) => each(`--${name}`, typed[name])),
    ...(["yolo", "lockdown"] as const).flatMap((name) => (typed[name] ? [`--${name}`] : [])),
    ...(isDefaultCommand ? [] : [program]),
  ]
    .map(shellWord)
    .join(" ");
}

/** Says what a fork holds, how to take it, and how to go on. */
export function tellWork(fork: Fork, work: Work, request: Request): void {
  const path = shellWord(nearPath(fork.path));
  const phrases = describeWork(work);
  const changed = someOf(work.changes.map((change) => toText(change.path)));
  const unasked = someOf(runUnasked(fork.source, work.changes).map(toText));
  const lines = [
    changed && `changed:  ${changed}`,
    unasked && `beware:   git or an agent would run these by itself: ${unasked}`,
    changed && `review:   fsdiff ${path}`,
    changed && `take:     fsdiff --apply ${path}`,
    work.commits > 0 && `commits:  fsdiff --commits ${path} ${isAllApplied(work) ? "> FILE" : "| git am"}`,
    `resume:   ${resumeLine(fork, request)}`,
    phrases.length === 0 && `remove:   fsfork --rm ${path}`,
  ];
  const state = phrases.length > 0 ? `has ${phrases.join(", ")}` : work.differs ? "has nothing new" : "is unchanged";
  notice(`${path} ${state}`, ...lines.flatMap((line) => line || []));
}
