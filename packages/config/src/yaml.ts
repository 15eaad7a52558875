// The parser's own limits let a few lines take all the memory, and a long file minutes.
import { t } from "@paddock/cli";
import {
  Composer,
  type Document,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  Parser,
  type parseDocument,
} from "yaml";

const DEEPEST = 100;
const MOST_ALIASES = 1000;
/** In values and characters, with every alias written out. */
const LARGEST_EXPANSION = 4 * 2 ** 20;

/** A mistake, and where in the text it is. */
export class YamlMistake extends Error {
  constructor(
    readonly offset: number,
    problem: string,
  ) {
    super(problem);
  }
}

const tooDeep = (offset: number) => new YamlMistake(offset, t`is nested more than ${DEEPEST} deep`);

function* tokensOf(text: string) {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === "error") return;
    }
    // The document and a last value are on the stack too.
    if (parser.stack.length > DEEPEST + 2) throw tooDeep(parser.offset - 1);
  }
  yield* parser.end();
}

type Extent = { size: number; depth: number };

/** Refuses a repeated key, and aliases that lead in a circle or make too much. */
function checkExtent({ contents }: Document): void {
  const anchors = new Map<string, Extent | undefined>();
  let aliases = 0;

  function measure(node: unknown): Extent {
    if (!isNode(node)) return { size: 1, depth: 0 };
    const offset = node.range?.[0] ?? 0;
    if (isAlias(node)) {
      if (++aliases > MOST_ALIASES) throw new YamlMistake(offset, t`has more than ${MOST_ALIASES} aliases`);
      const extent = anchors.get(node.source);
      if (!extent) throw new YamlMistake(offset, t`an alias needs an anchor whose value ends before it`);
      return extent;
    }
    if (node.anchor) anchors.set(node.anchor, undefined);
    const extent = { size: 1 + (isScalar(node) ? (node.source?.length ?? 0) : 0), depth: 0 };
    const keys = new Set<unknown>();
    for (const item of isCollection(node) ? node.items : []) {
      if (isPair(item) && isScalar(item.key) && keys.size === keys.add(item.key.value).size)
        throw new YamlMistake(item.key.range?.[0] ?? offset, t`a key is given twice`);
      for (const { size, depth } of (isPair(item) ? [item.key, item.value] : [item]).map(measure)) {
        extent.size += size;
        extent.depth = Math.max(extent.depth, depth + 1);
      }
    }
    if (extent.depth > DEEPEST) throw tooDeep(offset);
    if (extent.size > LARGEST_EXPANSION) throw new YamlMistake(offset, t`its aliases make it larger than 4 MiB`);
    // The name may have been given again inside, and then that is what it means.
    if (node.anchor && !anchors.get(node.anchor)) anchors.set(node.anchor, extent);
    return extent;
  }
  measure(contents);
}

/** One document, which `dataOf` can take in bounded time and memory. */
export function parseWithinLimits(text: string, options: Parameters<typeof parseDocument>[1]): Document {
  const { stackTraceLimit } = Error;
  // The parser goes on after a mistake, and a trace for each would take a kilobyte.
  Error.stackTraceLimit = 0;
  try {
    const composer = new Composer({ ...options, uniqueKeys: false, logLevel: "silent" });
    const [first, second] = composer.compose(tokensOf(text), true, text.length);
    const document = first as Document;
    const [error] = document.errors;
    if (error) throw new YamlMistake(error.pos[0], error.message);
    if (second) throw new YamlMistake(second.range[0], t`holds more than one document`);
    checkExtent(document);
    return document;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

export const dataOf = (document: Document): unknown => document.toJS({ maxAliasCount: -1 });
