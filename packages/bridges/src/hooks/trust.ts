import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Folder, pathKey } from "@paddock/sys";
import { readState, writeState } from "@paddock/tree";

const FORMAT = 1;

/** Something that takes effect only once the user has approved its exact contents. */
export interface Trustable {
  path: string;
  sha256: string;
}

interface Decision extends Trustable {
  isTrusted: boolean;
}

export function sha256Of(...parts: (Uint8Array | string)[]): string {
  const { createHash }: typeof import("node:crypto") = require("node:crypto");
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex");
}

/** What the user last said of these contents at this path. Undefined where they have not been asked. */
export function isTrusted(state: string, { path, sha256 }: Trustable): boolean | undefined {
  const folder = join(state, "trusted");
  if (!existsSync(folder)) return undefined;
  const said = Folder.with(folder, (trusted) => readState<Decision>(trusted, `${pathKey(path)}.json`, FORMAT));
  return said?.path === path && said.sha256 === sha256 ? said.isTrusted : undefined;
}

export function recordTrust(state: string, { path, sha256 }: Trustable, isTrusted: boolean): void {
  const folder = join(state, "trusted");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  Folder.with(folder, (trusted) => writeState(trusted, `${pathKey(path)}.json`, FORMAT, { path, sha256, isTrusted }));
}
