import { parseArgs } from "node:util";
import { TEXT } from "../clipboard/types.ts";

/** What a command line of one of the usual clipboard programs asks for. Every selection is the one clipboard. */
export type ClipboardJob =
  | { kind: "types" }
  | { kind: "paste"; type: string; newline?: "add" | "drop" }
  | { kind: "copy"; type?: string; words?: string[]; files?: string[]; newline?: "drop"; echoes?: boolean }
  | { kind: "version" };

const flags = (...pairs: string[]) =>
  Object.fromEntries(pairs.map((pair) => [pair.slice(2), { type: "boolean" as const, short: pair.charAt(0) }]));

const WAYLAND = {
  ...flags("p primary", "v version"),
  type: { type: "string", short: "t" },
  seat: { type: "string", short: "s" },
} as const;

type Values = { type?: string } & Record<string, unknown>;

function wlPaste(args: string[]): ClipboardJob {
  const values: Values = parseArgs({ args, options: { ...WAYLAND, ...flags("n no-newline", "l list-types") } }).values;
  if (values.version || values["list-types"]) return { kind: values.version ? "version" : "types" };
  return { kind: "paste", type: values.type ?? "", ...(!values["no-newline"] && { newline: "add" }) };
}

function wlCopy(args: string[]): ClipboardJob {
  const options = { ...WAYLAND, ...flags("n trim-newline", "c clear", "f foreground", "o paste-once") };
  const { values, positionals }: { values: Values; positionals: string[] } = parseArgs({
    args,
    options,
    allowPositionals: true,
  });
  if (values.version) return { kind: "version" };
  if (values.clear) return { kind: "copy", words: [] };
  const words = positionals.length > 0 ? positionals : undefined;
  return { kind: "copy", type: values.type, words, newline: values["trim-newline"] ? "drop" : undefined };
}

const XCLIP_VALUES = ["selection", "target", "loops", "display"];
const XCLIP_SWITCHES = ["in", "out", "filter", "rmlastnl", "noutf8", "silent", "quiet", "version", "verbose"];

/** xclip takes any start of an option's name. */
function xclip(args: string[]): ClipboardJob {
  const given = new Map<string, string>();
  const files: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] as string;
    const start = /^--?(.+)/s.exec(word)?.[1];
    const name = start && [...XCLIP_VALUES, ...XCLIP_SWITCHES].find((each) => each.startsWith(start));
    if (start && !name) throw new Error(`${word}: unknown option`);
    if (name) given.set(name, XCLIP_VALUES.includes(name) ? (args[++at] ?? "") : "");
    else files.push(word);
  }
  if (given.has("version")) return { kind: "version" };
  const type = given.get("target") ?? TEXT;
  const newline = given.has("rmlastnl") ? "drop" : undefined;
  if (given.has("out")) return type === "TARGETS" ? { kind: "types" } : { kind: "paste", type, newline };
  return { kind: "copy", type, files, newline, echoes: given.has("filter") };
}

function xsel(args: string[], hasInput: boolean): ClipboardJob {
  const options = flags(
    "i input",
    "o output",
    "c clear",
    "b clipboard",
    "p primary",
    "s secondary",
    "n nodetach",
    "v version",
  );
  const values: Values = parseArgs({ args, options }).values;
  if (values.version) return { kind: "version" };
  if (values.clear) return { kind: "copy", words: [] };
  return { kind: values.input || (hasInput && !values.output) ? "copy" : "paste", type: TEXT };
}

export const CLIPBOARD_COMMANDS: Record<string, (args: string[], hasInput: boolean) => ClipboardJob> = {
  "wl-paste": wlPaste,
  "wl-copy": wlCopy,
  xclip,
  xsel,
  pbpaste: () => ({ kind: "paste", type: TEXT }),
  pbcopy: () => ({ kind: "copy", type: TEXT }),
};
