import { count, printable, toJson } from "@paddock/cli";
import { countLines, kindOf, type LineCounts, octalMode, type Paired, quotePath } from "@paddock/patch";
import { type BytePath, toBytePath, toText } from "@paddock/sys";
import type { Version } from "@paddock/tree";

export function nameStatus(changes: Paired[]): string {
  const line = (change: Paired) => {
    const { path, renamed } = change;
    const from = renamed ? `${String(renamed.similarity).padStart(3, "0")}\t${quotePath(renamed.from)}` : "";
    return `${kindOf(change).charAt(0).toUpperCase()}${from}\t${quotePath(path)}\n`;
  };
  return changes.map(line).join("");
}

const isUtf8 = (path: BytePath): boolean => toBytePath(toText(path)) === path;

function sideOf(path: BytePath, version: Version | undefined) {
  if (!version) return null;
  const pathBase64 = isUtf8(path) ? undefined : btoa(path);
  return { path: toText(path), pathBase64, mode: octalMode(version), size: version.size };
}

export const jsonListing = (changes: Paired[]): string =>
  toJson(
    changes.map((change) => ({
      status: kindOf(change),
      path: toText(change.path),
      similarity: change.renamed?.similarity,
      before: sideOf(change.renamed?.from ?? change.path, change.before),
      after: sideOf(change.path, change.after),
      lines: countLines(change) ?? null,
    })),
  );

const WIDTH = 80;
const MAX_NAME_COLUMN = 50;

const shown = (path: BytePath): string => (isUtf8(path) ? printable(toText(path)) : quotePath(path));

/** `src/{old.js => new.js}` */
function nameOf({ path, renamed }: Paired): string {
  if (!renamed) return shown(path);
  let shared = 0;
  for (let at = 0; path[at] === renamed.from[at] && at < path.length; at++) if (path[at] === "/") shared = at + 1;
  const move = `${shown(renamed.from.slice(shared))} => ${shown(path.slice(shared))}`;
  return shared ? `${shown(path.slice(0, shared))}{${move}}` : move;
}

const totalOf = (lines: LineCounts | undefined): number => (lines ? lines.added + lines.removed : 0);

/** As `git diff --stat`, but no name is cut short. */
export function statListing(changes: Paired[], inColour: boolean): string {
  if (changes.length === 0) return "";
  const rows = changes.map((change) => ({ change, name: nameOf(change), lines: countLines(change) }));
  type Row = (typeof rows)[number];
  const most = (measure: (row: Row) => number) => rows.reduce((most, row) => Math.max(most, measure(row)), 0);
  const sum = (key: keyof LineCounts) => rows.reduce((sum, { lines }) => sum + (lines?.[key] ?? 0), 0);
  const nameWidth = Math.min(
    most(({ name }) => name.length),
    MAX_NAME_COLUMN,
  );
  const numberWidth = most(({ lines }) => (lines ? String(totalOf(lines)) : "Bin").length);
  const scale = Math.min((WIDTH - nameWidth - numberWidth - 7) / most(({ lines }) => totalOf(lines)), 1);

  function bar(sign: string, lines: number, colour: number): string {
    const signs = sign.repeat(Math.ceil(lines * scale));
    return inColour && signs ? `\x1b[${colour}m${signs}\x1b[m` : signs;
  }

  function line({ change, name, lines }: Row): string {
    const graph = lines
      ? bar("+", lines.added, 32) + bar("-", lines.removed, 31)
      : `${change.before?.size ?? 0} -> ${change.after?.size ?? 0} bytes`;
    const number = (lines ? String(totalOf(lines)) : "Bin").padStart(numberWidth);
    return ` ${name.padEnd(nameWidth)} | ${number}${graph && ` ${graph}`}\n`;
  }

  const [added, removed] = [sum("added"), sum("removed")];
  const totals = [
    `${count(rows.length, "file")} changed`,
    ...(added || !removed ? [`${count(added, "insertion")}(+)`] : []),
    ...(removed || !added ? [`${count(removed, "deletion")}(-)`] : []),
  ];
  return `${rows.map(line).join("")} ${totals.join(", ")}\n`;
}
