// Edits of the list of mounts, made in the text, so that every other byte of the file stays.
import { type CST, isMap, isScalar, isSeq, type ParsedNode, parseDocument, stringify, type YAMLSeq } from "yaml";

const lineStart = (text: string, at: number): number => text.lastIndexOf("\n", at - 1) + 1;

const lineEnd = (text: string, at: number): number => text.indexOf("\n", at) + 1 || text.length;

function read(text: string) {
  const document = parseDocument(text, { keepSourceTokens: true });
  const root = document.contents;
  const pair = isMap(root) ? root.items.find(({ key }) => isScalar(key) && key.value === "mounts") : undefined;
  const list = isSeq(pair?.value) && !pair.value.flow ? (pair.value as YAMLSeq.Parsed) : undefined;
  return { document, root, pair, list };
}

/** Where the last value below a node ends. A collection's own range takes in the comments after it. */
function valueEnd(node: ParsedNode): number {
  if (isSeq(node) && !node.flow) return valueEnd(node.items.at(-1) as ParsedNode);
  const last = isMap(node) && !node.flow ? node.items.at(-1) : undefined;
  if (!last) return node.range[1];
  return last.value && last.value.range[1] > last.value.range[0] ? valueEnd(last.value) : valueEnd(last.key);
}

/** The whole lines of an item of a list, and the indentation of its dash. */
function linesOf(text: string, list: YAMLSeq.Parsed, at: number) {
  const { start } = (list.srcToken as CST.BlockSequence).items[at] as CST.BlockSequence["items"][number];
  const dash = (start.find(({ type }) => type === "seq-item-ind") as CST.SourceToken).offset;
  const from = lineStart(text, dash);
  return { from, to: lineEnd(text, valueEnd(list.items[at] as ParsedNode) - 1), indent: dash - from };
}

const withEndsOf = (text: string, lines: string): string =>
  text.includes("\r\n") ? lines.replace(/\r?\n/g, "\r\n") : lines;

function insert(text: string, at: number, value: unknown, indent: number): string {
  const lines = stringify(value, { lineWidth: 0 }).replace(/^(?=.)/gm, " ".repeat(indent));
  const before = text.slice(0, at);
  return before + withEndsOf(text, /(^\ufeff?|\n)$/.test(before) ? lines : `\n${lines}`) + text.slice(at);
}

export function withMount(text: string, entry: object): string {
  const { document, root, pair, list } = read(text);
  if (list) {
    const { to, indent } = linesOf(text, list, list.items.length - 1);
    return insert(text, to, [entry], indent);
  }
  const old = pair?.value?.toJSON() ?? [];
  const indent = (root?.srcToken as CST.BlockMap | undefined)?.indent ?? 0;
  if (isMap(root) && !root.flow && !pair) {
    const end = document.directives.docEnd ? lineEnd(text, valueEnd(root) - 1) : text.length;
    return insert(text, end, { mounts: [entry] }, indent);
  }
  if (isMap(root) && !root.flow && pair?.value && old.length === 0) {
    const [from, to] = pair.value.range;
    const emptied = from < to ? text.slice(0, from).replace(/ +$/, "") + text.slice(to) : text;
    return insert(emptied, lineEnd(emptied, pair.key.range[1]), [entry], indent + 2);
  }
  // Brackets have no lines of their own, so the library writes the file anew, with its comments.
  if (isSeq(pair?.value)) document.addIn(["mounts"], entry);
  else document.set("mounts", document.createNode(old.length === 0 ? [entry] : [pair?.value, entry]));
  return withEndsOf(text, document.toString({ lineWidth: 0 }));
}

export function withoutMount(text: string, at: number): string {
  const { document, pair, list } = read(text);
  if (list) {
    const { from, to } = linesOf(text, list, at);
    return text.slice(0, from) + text.slice(to);
  }
  document.deleteIn(isSeq(pair?.value) ? ["mounts", at] : ["mounts"]);
  return withEndsOf(text, document.toString({ lineWidth: 0 }));
}
