import { Failure, t } from "@paddock/cli";
import { type BytePath, type Folder, readFile, replaceFile, writeAll } from "@paddock/sys";

const ROWS_AT_ONCE = 500;

/** Saves JSON with a format version, whole or not at all. A list called `rows` gets one line to a row. */
export function writeState(folder: Folder, name: BytePath, format: number, state: object): void {
  const { rows, ...head } = state as { rows?: unknown[] };
  const text = JSON.stringify({ format, ...head }, null, rows ? 0 : 2);
  const fill = (fd: number) => {
    const write = (part: string) => writeAll(fd, Buffer.from(part));
    if (!rows) return write(`${text}\n`);
    write(`${text.slice(0, -1)},"rows":[\n`);
    for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
      const lines = rows.slice(at, at + ROWS_AT_ONCE).map((row) => JSON.stringify(row));
      write(`${at > 0 ? ",\n" : ""}${lines.join(",\n")}`);
    }
    write("\n]}\n");
  };
  replaceFile(folder, name, fill, 0o600);
}

export const damaged = (folder: Folder, name: BytePath): Failure => new Failure(folder.nameOf(name), t`is damaged`);

/** The JSON that the file of this name holds, or begins with. */
export function parseState<State>(folder: Folder, name: BytePath, format: number, text: string): State {
  let state: { format?: unknown } | null = null;
  try {
    state = JSON.parse(text);
  } catch {
    // Reported below, with what is valid JSON but not ours.
  }
  if (state?.format === format) return state as State;
  if (typeof state?.format !== "number") throw damaged(folder, name);
  const problem = t`has format ${state.format}, and this version reads format ${format}`;
  throw new Failure(folder.nameOf(name), problem, t`use the version of Paddock that wrote it, or a later one`);
}

/** What `writeState` saved, or undefined where there is no such file. */
export function readState<State>(folder: Folder, name: BytePath, format: number): State | undefined {
  const bytes = readFile(folder, name);
  return bytes && parseState(folder, name, format, bytes.toString());
}
