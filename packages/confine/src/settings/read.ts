import { basename } from "node:path";
import { Failure, nearPath } from "@paddock/cli";
import { readConfigFile } from "@paddock/config";

/** The bytes of what `findConfigs` has found. Passing over a file that is meant to count would lift what it narrows. */
export function readSettings(path: string): Buffer {
  if (path.endsWith(".yml")) {
    throw new Failure(nearPath(path), "is not read under that name", `rename it to ${basename(path, ".yml")}.yaml`);
  }
  const bytes = readConfigFile(path);
  if (!bytes) throw new Failure(nearPath(path), "is a link that leads nowhere", "mend it, or remove it");
  return bytes;
}
