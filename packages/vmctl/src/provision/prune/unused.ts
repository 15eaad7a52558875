/** Something that nothing needs. */
export interface Unused {
  name: string;
  /** When it was last used, where that is known. */
  lastUsed?: number;
  /** False where it has come into use meanwhile. */
  remove(): Promise<boolean>;
}

/** Finds all that is unused of one kind in one place. */
export interface Survey {
  kind: "image" | "agent" | "cache";
  /** A driver, a VM, or `confine`. */
  place: string;
  find(): Promise<Unused[]>;
}
