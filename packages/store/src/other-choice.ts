import { readCatalog, type Snapshot } from "./catalog.ts";
import { readUndo } from "./journal.ts";
import type { Store } from "./store.ts";

/** A snapshot that the user may have meant, rather than the one that a WHEN stands for. */
export interface OtherChoice {
  name: string;
  /** The last restore was from it and has moved `latest` on; or it holds work done between two deletions. */
  reason: "restored" | "newer work";
}

export function otherChoice(store: Store, typed: string, chosen: Snapshot): OtherChoice | undefined {
  const when = typed.trim().toLowerCase();
  if (when === "latest") {
    const name = readUndo(store, chosen.name)?.restored;
    return name && name !== chosen.name ? { name, reason: "restored" } : undefined;
  }
  if (when !== "before-wipe") return undefined;
  const newer = readCatalog(store).findLast(
    ({ name, wipe, record }) => name > chosen.name && wipe && !wipe.byRestore && (record?.added || record?.changed),
  );
  return newer && { name: newer.name, reason: "newer work" };
}
