import { procText } from "@paddock/sys";

export { procLink, procNumbers, procText } from "@paddock/sys";

/** The value on the line `name:` of a file such as status or fdinfo. */
export const fieldOf = (text: string, name: string): string | undefined =>
  new RegExp(`^${name}:\\s*(.*)`, "m").exec(text)?.[1];

export const signalSet = (status: string, name: string): bigint => BigInt(`0x${fieldOf(status, name) ?? 0}`);

export interface Process {
  pid: number;
  state: string;
  parent: number;
  group: number;
  /** In clock ticks since boot. */
  started: number;
}

export function processOf(pid: number): Process | undefined {
  const text = procText(`${pid}/stat`);
  // The name before the fields is the process's own choice, and may hold brackets and spaces.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group] = fields;
  return state ? { pid, state, parent: Number(parent), group: Number(group), started: Number(fields[19]) } : undefined;
}
