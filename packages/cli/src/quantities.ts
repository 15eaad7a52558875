import { UsageError } from "./failure.ts";
import { t } from "./language.ts";

const MILLISECONDS = { w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const PART = /(\d+(?:\.\d+)?) *([wdhms]) */g;

/** `30s`, `5m`, `1h30m`, `2d` or `1w`, in milliseconds. Undefined for anything else. */
export function toDuration(text: string): number | undefined {
  const clean = text.trim().toLowerCase();
  if (!clean || clean.length > 100 || clean.replace(PART, "")) return undefined;
  let total = 0;
  for (const [, amount, unit] of clean.matchAll(PART)) {
    total += Number(amount) * MILLISECONDS[unit as keyof typeof MILLISECONDS];
  }
  return total;
}

export function parseDuration(option: string, text: string): number {
  const duration = toDuration(text);
  if (duration !== undefined) return duration;
  throw new UsageError(option, t`${text} is not a length of time`, t`write it like 30s, 5m, 1h30m or 2d`);
}

/** In the largest unit that fits, rounded down. */
export function formatAge(milliseconds: number): string {
  const [unit, size] = Object.entries(MILLISECONDS).find(([, size]) => milliseconds >= size) ?? ["s", 1000];
  return `${Math.floor(Math.max(milliseconds, 0) / size)}${unit}`;
}

export function formatSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);
  return power ? `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB` : `${bytes} B`;
}
