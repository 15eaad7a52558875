// Loading the YAML reader and the schema takes as long as all the rest of `vmctl exec`, so their last result is kept.
// It is kept among the state, which no sandbox and no guest may write.
import { readFileSync, statSync } from "node:fs";
import { statePath, writePrivately } from "@paddock/machines";
import type { Written } from "./schema.ts";

const notePath = (): string => statePath("last-config.json");

/** Differs for each build and each installation, so no release reads another's note. */
const thisBuild = (): string => `${__dirname} ${statSync(__dirname).ctimeMs}`;

export function remember(source: Buffer, written: Written): void {
  const text = source.toString("latin1");
  // A tag can give a value that JSON does not hold.
  if (/!!|!<|%TAG/.test(text)) return;
  try {
    writePrivately(notePath(), JSON.stringify({ build: thisBuild(), text, written }));
  } catch {
    // Without the note, the next run is only slower.
  }
}

/** What the schema made of a file, if it holds the very bytes that it was last given. */
export function recall(path: string): Written | undefined {
  try {
    const { build, text, written } = JSON.parse(readFileSync(notePath(), "utf8"));
    const stat = statSync(path);
    const isAlike = build === thisBuild() && stat.isFile() && stat.size === text.length;
    return isAlike && readFileSync(path, "latin1") === text ? written : undefined;
  } catch {
    return undefined;
  }
}
