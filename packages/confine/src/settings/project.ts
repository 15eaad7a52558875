import { type BridgeSettings, isTrusted, recordTrust, sha256Of, type Trustable } from "@paddock/bridges";
import { agrees, canAsk, nearPath, notice } from "@paddock/cli";
import { parseYaml } from "@paddock/config";
import { resolveLinks } from "@paddock/sys";
import type { Host } from "../host.ts";
import { narrowingPart, widenings } from "./combine.ts";
import { type Layer, layerOf, PATH_KEYS } from "./layer.ts";
import { readSettings } from "./read.ts";
import { projectSchema } from "./schema.ts";

export interface ProjectFile extends Trustable {
  layer: Layer;
  /** What needs approval. */
  wishes: string[];
}

export function readProjectFile(path: string, project: string, users: readonly Layer[], host: Host) {
  const bytes = readSettings(path);
  const bridges: BridgeSettings = Object.assign({}, ...users.map((layer) => layer.bridges));
  const layer = layerOf(parseYaml(bytes, path, projectSchema), host, bridges, project);
  // A link that comes with a later commit would turn an approved path elsewhere.
  for (const key of PATH_KEYS) layer[key] = layer[key].map((named) => resolveLinks(named).path);
  const wishes = widenings(layer, users);
  const sha256 = wishes.length > 0 ? sha256Of(bytes, JSON.stringify(PATH_KEYS.map((key) => layer[key]))) : "";
  return { path, sha256, layer, wishes } satisfies ProjectFile;
}

/** The layer as far as the user agrees to it. On a terminal they are asked, once for each content. */
export async function approvedPart(file: ProjectFile, users: readonly Layer[], host: Host, mayAsk: boolean) {
  if (file.wishes.length === 0) return file.layer;
  let isApproved = isTrusted(host.state, file);
  if (isApproved === undefined && mayAsk && canAsk()) {
    notice(`${nearPath(file.path)} asks for more than your own settings give:`, ...file.wishes);
    isApproved = await agrees("Allow that, until the file changes?");
    recordTrust(host.state, file, isApproved);
  }
  if (isApproved) return file.layer;
  notice(`${nearPath(file.path)} is not approved, so only what it narrows applies`, "review it with `confine --trust`");
  return narrowingPart(file.layer, users);
}
