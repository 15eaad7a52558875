export const setV8Flag = (flag: string): void =>
  (require("node:v8") as typeof import("node:v8")).setFlagsFromString(flag);

/** For a long job. V8 would grow its space for new objects by 40 MB, which gains nothing where all die young. */
export const keepHeapSmall = (): void => setV8Flag("--semi-space-growth-factor=1");

let collect: (() => void) | undefined;

export function collectGarbage(): void {
  if (!collect) {
    setV8Flag("--expose-gc");
    collect = require("node:vm").runInNewContext("gc") as () => void;
  }
  collect();
}
