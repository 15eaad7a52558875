import { parseObject } from "@paddock/agents";

type Json = Record<string, unknown>;

const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isEmpty = (value: unknown): boolean => !value || (typeof value === "object" && Object.keys(value).length === 0);

/** Equal for values that differ only in the order of keys. */
const textOf = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, inner) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );

const countKeys = (json: string): number => json.replace(/"[^"\\]*(\\.[^"\\]*)*"/g, "").split(":").length;

function mergeWith(before: Buffer | undefined, after: Buffer | undefined, merge: (was: Json, now: Json) => Json) {
  const [was, now] = [before, after].map((file) => (file ? parseObject(file) : {}));
  if (!was || !now) return before;
  const merged = merge(was, now);
  // A file that repeats a key may mean something else to another parser.
  const isPlain = !after || countKeys(after.toString()) === countKeys(JSON.stringify(now));
  if (isPlain && textOf(merged) === textOf(now)) return after;
  return textOf(merged) === textOf(was) ? before : Buffer.from(`${JSON.stringify(merged, null, 2)}\n`);
}

const keysOf = (was: Json, now: Json): string[] => [...new Set([...Object.keys(was), ...Object.keys(now)])];
const own = (object: Json, key: string): unknown => (Object.hasOwn(object, key) ? object[key] : undefined);

/** Settings with only the changes to `harmless` keys: `after` itself, where there are no others. */
export const harmlessSettings = (before: Buffer | undefined, after: Buffer | undefined, harmless: readonly string[]) =>
  mergeWith(before, after, (was, now) =>
    Object.fromEntries(keysOf(was, now).map((key) => [key, own(harmless.includes(key) ? now : was, key)])),
  );

/** State with every change but those that give one of `codeKeys` a new value, at whatever depth. */
export function harmlessState(before: Buffer | undefined, after: Buffer | undefined, codeKeys: readonly string[]) {
  const merge = (was: Json, now: Json): Json =>
    Object.fromEntries(
      Object.entries(now).map(([key, value]) => {
        const earlier = own(was, key);
        if (codeKeys.includes(key)) return [key, isEmpty(value) ? value : earlier];
        return [key, isObject(value) ? merge(isObject(earlier) ? earlier : {}, value) : value];
      }),
    );
  return mergeWith(before, after, merge);
}
