import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import type { Ending } from "@paddock/cli";
import { Folder, readFile, tryLock, uniqueName, unless, waitForLock, withFd } from "@paddock/sys";

const FORMAT = 1;
const LOG = "log.jsonl";
const LINE_START = '{"format":';

export interface Launch {
  /** As `outlineOf` gives it. */
  command: string[];
  profile: string | null;
  project: string;
  /** Null for a run in place. */
  fork: string | null;
}

export interface Session extends Launch {
  id: string;
  /** In ISO 8601. */
  start: string;
  /** Null where it is not known. */
  seconds: number | null;
  /** "lost" where confine itself was killed. */
  ending: Ending | "running" | "lost";
  refused: string[];
}

/**
 * A command with only its program, its subcommand and the names of its options. Any other word may be a secret,
 * and no pattern would know them all.
 */
export function outlineOf([program = "", ...args]: readonly string[]): string[] {
  const words = args.map((word, at) => {
    if (/^(-[A-Za-z]?|--[a-z-]{0,40})$/.test(word) || (at === 0 && SUBCOMMAND.test(word))) return word;
    return `${/^--[a-z-]{1,40}=/.exec(word)?.[0] ?? ""}...`;
  });
  // `KEY=value make` and a whole command in quotes are common slips.
  const name = /[=\s]/.test(program) && !existsSync(program) ? "..." : basename(program);
  return [name, ...words.filter((word, at) => word !== "..." || words[at - 1] !== word).slice(0, 20)];
}

const SUBCOMMAND =
  /^(add|bench|build|check|ci|dev|exec|install|lint|login|logout|resume|review|run|start|test|update)$/;

const lineOf = (session: Session) => `${JSON.stringify({ format: FORMAT, ...session })}\n`;

/** Notes a launch, and returns the function that notes its end. Until then it has a file of its own, locked. */
export function beginSession(state: string, launch: Launch): (ending: Ending, refused: string[]) => void {
  const folder = join(state, "sessions");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const started = new Date();
  const id = uniqueName();
  const session: Session = { id, ...launch, start: started.toISOString(), seconds: null, ending: "lost", refused: [] };
  const own = join(folder, `${id}.json`);
  const fd = openSync(own, "wx", 0o600);
  waitForLock(fd, "exclusive");
  try {
    appendFileSync(fd, lineOf(session));
  } catch (error) {
    unlinkSync(own);
    closeSync(fd);
    throw error;
  }
  return (ending, refused) => {
    const seconds = Math.max(0, Date.now() - started.getTime()) / 1000;
    appendFileSync(join(folder, LOG), lineOf({ ...session, seconds, ending, refused }), { mode: 0o600 });
    unlinkSync(own);
    closeSync(fd);
  };
}

const isText = (value: unknown): boolean => typeof value === "string";

/** Throws for some of what is none. */
const isSession = ({ id, command, profile, project, fork, start, seconds, ending, refused }: Session): boolean =>
  [id, project, profile ?? "", fork ?? "", start].every(isText) &&
  [command, refused].every((words) => words.every(isText)) &&
  /^\d{4}-/.test(start) &&
  !Number.isNaN(Date.parse(start)) &&
  (seconds === null || Number.isFinite(seconds)) &&
  (ending === "lost" ||
    Number.isInteger(typeof ending === "object" && ("code" in ending ? ending.code : ending.signal)));

function sessionsIn(bytes: Buffer | undefined): Session[] {
  return (bytes?.toString().split("\n") ?? []).flatMap((line) => {
    try {
      // A full disk can leave the start of a line, and the next one is then joined to it.
      const { format, ...session } = JSON.parse(line.slice(line.lastIndexOf(LINE_START)));
      return format === FORMAT && isSession(session) ? [session] : [];
    } catch {
      return [];
    }
  });
}

/** Every launch, oldest first. */
export function listSessions(state: string): Session[] {
  if (!existsSync(join(state, "sessions"))) return [];
  return Folder.with(join(state, "sessions"), (folder) => {
    const isHeld = (name: string) =>
      unless(["ENOENT"], () => withFd(folder.openFile(name).fd, (fd) => !tryLock(fd, "shared")));
    const unended = folder
      .list("")
      .filter((name) => name.endsWith(".json"))
      .flatMap((name) =>
        sessionsIn(readFile(folder, name)).map((one): Session => (isHeld(name) ? { ...one, ending: "running" } : one)),
      );
    // The log is read last, so that it has the last word on a run that ends meanwhile.
    const byId = new Map([...unended, ...sessionsIn(readFile(folder, LOG))].map((one) => [one.id, one]));
    return [...byId.values()].sort((a, b) => Number(a.start > b.start) - Number(a.start < b.start));
  });
}
