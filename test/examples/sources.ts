import * as fs from "node:fs";
import { basename, join } from "node:path";
import { checkout } from "../fixtures/world.ts";

const GUIDES = ["README.md", "docs/agents.md", "docs/moving.md"];
const ESCAPES = { "\\&": "", "\\-": "-", "\\(dq": '"', "\\e": "\\" };

/** The displays of a man page's EXAMPLES, as a reader sees them. */
function displaysOf(source: string): string[] {
  const section = source.split(/^\.Sh /m).find((part) => part.startsWith("EXAMPLES\n")) ?? "";
  return [...section.matchAll(/^\.Bd .*\n([\s\S]*?)^\.Ed|^\.D[l1] (.*\n)/gm)].map(([, block, line]) =>
    (block ?? line).replace(/\\(&|-|\(dq|e)/g, (written) => ESCAPES[written]),
  );
}

const blocksOf = (source: string): string[] =>
  [...source.matchAll(/^```\w*\n([\s\S]*?)^```/gm)].map(([, text]) => text);

function examplesIn(path: string, find: (source: string) => string[]): [string, string][] {
  const texts = find(fs.readFileSync(join(checkout, path), "utf8"));
  return texts.map((text) => [`${basename(path)}: ${text.split("\n")[0].replace(/\s+# .*/, "")}`, text]);
}

/** Each example's name, which is its page and its first line, and its text. */
export const EXAMPLES = [
  ...fs.readdirSync(join(checkout, "man")).flatMap((page) => examplesIn(`man/${page}`, displaysOf)),
  ...GUIDES.flatMap((path) => examplesIn(path, blocksOf)),
];

/** An example, with words such as a fixed port changed for those of the test. */
export function textOf(name: string, changes: Record<string, string | number> = {}): string {
  const text = new Map(EXAMPLES).get(name);
  if (text === undefined) throw new Error(`there is no example ${name}`);
  return Object.entries(changes).reduce((result, [word, other]) => {
    if (!result.includes(word)) throw new Error(`${name} has no ${word}`);
    return result.replaceAll(word, String(other));
  }, text);
}
