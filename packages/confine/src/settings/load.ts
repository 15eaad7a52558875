import { parseYaml } from "@paddock/config";
import type { Host } from "../host.ts";
import type { Request } from "../request.ts";
import { combine, narrowingPart } from "./combine.ts";
import { type Configs, usersConfig } from "./configure.ts";
import { type Layer, layerOf, presentPart } from "./layer.ts";
import { approvedPart, readProjectFile } from "./project.ts";
import { readSettings } from "./read.ts";
import { usersSchema } from "./schema.ts";

export const readUsersFile = (path: string, host: Host, before: readonly Layer[], text?: string): Layer =>
  presentPart(layerOf(parseYaml(text ?? readSettings(path), path, usersSchema), host, before[0]?.bridges), host);

export async function withConfigFiles({ request, users, project }: Configs, host: Host): Promise<Request> {
  const own = combine(request, users);
  const file = project && !own.isLockdown && readProjectFile(project.path, project.root, users, host);
  if (!file) return own;
  const { explain, why } = request.typed;
  const layer = presentPart(await approvedPart(file, users, host, !explain && !why), host);
  // A profile's list is part of the role that the user chose for this run, so a project can only narrow it.
  const isFixed = users.some(({ path, net }) => net && path !== usersConfig());
  return combine(request, [...users, isFixed ? { ...layer, net: narrowingPart(layer, users).net } : layer]);
}
