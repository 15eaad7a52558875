import type { Json } from "./agent.ts";

export const isObject = (value: unknown): value is Json => Object.prototype.toString.call(value) === "[object Object]";

export const DEEPEST_SETTING = 100;

/** Whatever looks into settings calls itself for each level, and a sandbox may have written them. */
export const isTooDeep = (value: unknown, room = DEEPEST_SETTING): boolean =>
  typeof value === "object" &&
  value !== null &&
  (room === 0 || Object.values(value).some((inner) => isTooDeep(inner, room - 1)));

/** The JSON object in a file, or undefined where it holds anything else. */
export function parseObject(file: Buffer): Json | undefined {
  try {
    const value = JSON.parse(new TextDecoder().decode(file));
    return isObject(value) && !isTooDeep(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const own = (object: Json, key: string): unknown => (Object.hasOwn(object, key) ? object[key] : undefined);

/** `over` on top of `under`, at every depth. Lists are joined. */
export function mergeSettings(under: Json, over: Json): Json {
  const merged = Object.entries(over).map(([key, value]) => {
    const earlier = own(under, key);
    if (Array.isArray(earlier) && Array.isArray(value)) return [key, [...earlier, ...value]];
    return [key, isObject(earlier) && isObject(value) ? mergeSettings(earlier, value) : value];
  });
  return { ...under, ...Object.fromEntries(merged) };
}
