import { type BytePath, isFolder } from "@paddock/sys";
import { readCatalog, type Snapshot } from "./catalog.ts";
import { readUndo } from "./journal.ts";
import { entriesOf } from "./reading.ts";
import type { Store } from "./store.ts";
import { isWork } from "./wipes.ts";

/** A snapshot that the user may have meant, rather than the one that a WHEN stands for. */
export interface OtherChoice {
  name: string;
  /** The last restore was from it and has moved `latest` on; or it holds work done between two deletions. */
  reason: "restored" | "newer work";
  /** The files of that work. */
  paths: BytePath[];
}

export function otherChoice(store: Store, typed: string, chosen: Snapshot): OtherChoice | undefined {
  const when = typed.trim().toLowerCase();
  if (when === "latest") {
    const name = readUndo(store, chosen.name)?.restored;
    return name && name !== chosen.name ? { name, reason: "restored", paths: [] } : undefined;
  }
  if (when !== "before-wipe") return undefined;
  const newer = readCatalog(store).findLast(
    ({ name, wipe, record }) => name > chosen.name && wipe && !wipe.byRestore && (record?.added || record?.changed),
  );
  if (!newer) return undefined;
  const paths: BytePath[] = [];
  for (const [path, entry] of entriesOf(store, newer, [""]).entries) {
    if (!isFolder(entry) && entry.born > (chosen.record?.serial ?? 0) && isWork(path)) paths.push(path);
  }
  return paths.length > 0 ? { name: newer.name, reason: "newer work", paths } : undefined;
}
