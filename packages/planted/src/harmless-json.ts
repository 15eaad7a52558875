import { type Agent, isObject, type Json, own, parseObject } from "@paddock/agents";

/** Reads TOML, YAML, or JSON with comments, as the file's name says. */
export type ForeignParser = (name: string, file: Buffer) => Json | undefined;

export interface Syntax {
  isJson: boolean;
  /** For what is not plain JSON. */
  parse(file: Buffer): Json | undefined;
}

const PLAIN_JSON: Syntax = { isJson: true, parse: () => undefined };

const isEmpty = (value: unknown): boolean =>
  !value || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0);

function comparable(value: unknown): unknown {
  if (typeof value === "bigint") return [[`integer ${value}`]];
  if (value instanceof Map || value instanceof Set) return [["collection", ...value]];
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** Equal for values that differ only in the order of keys. */
const textOf = (value: unknown): string | undefined => JSON.stringify(value, (_, inner) => comparable(inner));

const countKeys = (json: string): number => json.replace(/"[^"\\]*(\\.[^"\\]*)*"/g, "").split(":").length;

type Merge = (was: Json, now: Json) => Json;

/** To write such a file anew would lose the user's comments, so it stays or goes as a whole. */
function mergeForeign(before: Buffer | undefined, after: Buffer | undefined, merge: Merge, { parse }: Syntax) {
  const [was, now] = [before, after].map((file) => (file ? parse(file) : {}));
  return was && now && textOf(merge(was, now)) === textOf(now) ? after : before;
}

function mergeWith(before: Buffer | undefined, after: Buffer | undefined, merge: Merge, syntax: Syntax) {
  const [was, now] = syntax.isJson ? [before, after].map((file) => (file ? parseObject(file) : {})) : [];
  if (!was || !now) return mergeForeign(before, after, merge, syntax);
  const merged = merge(was, now);
  // A file that repeats a key may mean something else to another parser.
  const isPlain = !after || countKeys(after.toString()) === countKeys(JSON.stringify(now));
  if (isPlain && textOf(merged) === textOf(now)) return after;
  return textOf(merged) === textOf(was) ? before : Buffer.from(`${JSON.stringify(merged, null, 2)}\n`);
}

type KeyPath = readonly string[];

function withHarmless(was: Json, now: Json, harmless: readonly KeyPath[]): Json {
  const entries = [...new Set([...Object.keys(was), ...Object.keys(now)])].map((key) => {
    const below = harmless.filter(([first]) => first === key || first === "*").map((path) => path.slice(1));
    const [earlier, later] = [own(was, key), own(now, key)];
    if (below.some((rest) => rest.length === 0)) return [key, later];
    if (below.length === 0 || ![earlier, later].every((value) => value === undefined || isObject(value)))
      return [key, earlier];
    const inner = withHarmless((earlier ?? {}) as Json, (later ?? {}) as Json, below);
    if (textOf(inner) !== "{}") return [key, inner];
    // An empty section means the same as none.
    return [key, textOf(later ?? {}) === "{}" ? later : earlier && inner];
  });
  return Object.fromEntries(entries);
}

/** Settings with only the changes to `harmless` keys, where `*` is any key: `after` itself, where there are no others. */
export const harmlessSettings = (
  before: Buffer | undefined,
  after: Buffer | undefined,
  harmless: readonly KeyPath[],
  syntax = PLAIN_JSON,
) => mergeWith(before, after, (was, now) => withHarmless(was, now, harmless), syntax);

/** State with every change but those that give one of `codeKeys` a new value, or any key one of `codeValues`, at whatever depth. */
export function harmlessState(
  before: Buffer | undefined,
  after: Buffer | undefined,
  { codeKeys, codeValues }: Pick<Agent, "codeKeys" | "codeValues">,
  syntax = PLAIN_JSON,
) {
  const merge = (was: Json, now: Json): Json =>
    Object.fromEntries(
      Object.entries(now).map(([key, value]) => {
        const earlier = own(was, key);
        if (codeKeys.includes(key)) return [key, isEmpty(value) ? value : earlier];
        if (typeof value === "string" && codeValues.some((start) => value.startsWith(start))) return [key, earlier];
        return [key, isObject(value) ? merge(isObject(earlier) ? earlier : {}, value) : value];
      }),
    );
  return mergeWith(before, after, merge, syntax);
}
