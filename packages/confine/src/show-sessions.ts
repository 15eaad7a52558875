import { listSessions, outcomeOf, type Session } from "@paddock/agents";
import { columns, type ExitStatus, formatAge, nearPath, notice, print, someOf, toJson } from "@paddock/cli";

function rowOf(session: Session): string[] {
  const start = new Date(session.start);
  const local = new Date(start.getTime() - start.getTimezoneOffset() * 60_000);
  const seconds = session.ending === "running" ? (Date.now() - start.getTime()) / 1000 : session.seconds;
  return [
    local.toISOString().slice(0, 19).replace("T", " "),
    seconds === null ? "-" : formatAge(seconds * 1000),
    outcomeOf(session),
    session.profile ?? "-",
    session.fork ? nearPath(session.fork) : `${nearPath(session.project)} (in place)`,
    session.command.join(" ") + (session.refused.length > 0 ? `  (refused: ${someOf(session.refused, 2)})` : ""),
  ];
}

export function showSessions(state: string, asJson: boolean): ExitStatus {
  const sessions = listSessions(state);
  if (asJson) print(toJson(sessions));
  else if (sessions.length === 0) notice("nothing has run yet");
  else print(columns([["START", "TOOK", "ENDED", "PROFILE", "FORK", "COMMAND"], ...sessions.map(rowOf)]));
  return 0;
}
