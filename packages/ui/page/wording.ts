export const count = (number: number, one: string): string =>
  `${number.toLocaleString("en")} ${one}${number === 1 ? "" : "s"}`;

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

export function lasting(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS[3];
  return count(Math.max(0, Math.floor(seconds / size)), unit);
}

export const ago = (time: number): string =>
  Date.now() - time < 60_000 ? "just now" : `${lasting((Date.now() - time) / 1000)} ago`;

const CLOCK = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const moment = (time: number): string => CLOCK.format(time);
