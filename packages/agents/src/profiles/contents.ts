import type { BytePath } from "@paddock/sys";
import { bytesVersion, type Version } from "@paddock/tree";

/** What a profile starts with. */
export interface Contents {
  /** By name in its home. */
  files: Map<BytePath, Version>;
  options?: Buffer | undefined;
  preset?: string | undefined;
  /** Whether its files come from a profile, and so have had the recipe's starting settings. */
  isCopy?: boolean;
}

export const textFile = (text: string | Buffer): Version => bytesVersion(0o100600, Buffer.from(text));
