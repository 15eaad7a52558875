import { Failure } from "@paddock/cli";
import { float64sIn, PathList, readParts, uint32sIn, writeParts } from "@paddock/tree";
import { Sighting } from "./sighting.ts";
import type { Store } from "./store.ts";
import { HIDDEN } from "./store-file.ts";

const FILE = `${HIDDEN}/last-scan`;
const FORMAT = 2;

type Head = Pick<Sighting, "time" | "exclude"> & { snapshot: string };

/** Keeps a sighting for the next scan, as the state of the source that `snapshot` holds. */
export function saveSighting(store: Store, snapshot: string, { time, exclude, paths, marks }: Sighting): void {
  writeParts(store.root, FILE, FORMAT, { snapshot, time, exclude } satisfies Head, [marks, paths.starts, paths.bytes]);
}

/** Undefined unless what was kept is whole, of this format, and belongs to `snapshot`. */
export function loadSighting(store: Store, snapshot: string): Sighting | undefined {
  try {
    const [head, marks, starts, bytes] = readParts<Head>(store.root, FILE, FORMAT) ?? [];
    if (head?.snapshot !== snapshot || !marks || !starts || !bytes) return undefined;
    return new Sighting(head.time, head.exclude, new PathList(bytes, uint32sIn(starts)), float64sIn(marks));
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
