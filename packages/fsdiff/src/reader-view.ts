import { printable } from "@paddock/cli";

type Part = "message" | "header" | "hunk";

const [BOLD, RED, GREEN, YELLOW, CYAN] = ["1", "31", "32", "33", "36"];
/** Enough of a line to tell what it is. */
const TELLING_LENGTH = 64;

/** The part of the patch that a line belongs to, given that of the line before, and the line's style. */
function classify(line: string, part: Part): [Part, string | undefined] {
  if (line.startsWith("diff --git ")) return ["header", BOLD];
  if (/^From [0-9a-f]{40}/.test(line)) return ["message", YELLOW];
  if (part === "message") return [part, undefined];
  if (line.startsWith("@@")) return ["hunk", CYAN];
  if (part === "header") return [part, BOLD];
  return [part, line.startsWith("+") ? GREEN : line.startsWith("-") ? RED : undefined];
}

const harmless = (text: string): string => text.replace(/\r$/, "^M").split("\t").map(printable).join("\t");

/** A patch as text for a terminal. Its only control characters are tabs, line ends and the colours added here. */
export function* readerView(patch: Iterable<Buffer>, inColour: boolean): Generator<string> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let part: Part = "message";
  let style: string | undefined;
  let isMidLine = false;
  let held = "";

  function painted(text: string, endsLine: boolean): string {
    if (!isMidLine) [part, style] = classify(text, part);
    isMidLine = !endsLine;
    return (
      (inColour && style && text ? `\x1b[${style}m${harmless(text)}\x1b[m` : harmless(text)) + (endsLine ? "\n" : "")
    );
  }

  for (const chunk of patch) {
    for (let at = 0; at < chunk.length; at += 2 ** 16) {
      const lines = (held + decoder.decode(chunk.subarray(at, at + 2 ** 16), { stream: true })).split("\n");
      const unfinished = lines.pop() as string;
      held = unfinished.length < TELLING_LENGTH ? unfinished : "";
      yield lines.map((line) => painted(line, true)).join("") + (held === unfinished ? "" : painted(unfinished, false));
    }
  }
}
