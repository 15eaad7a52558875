import {
  type Agent,
  isObject,
  type Json,
  mergeSettings,
  own,
  printSettings,
  type Switch,
  settingsIn,
  textFile,
} from "@paddock/agents";
import { Folder, isWithin, toBytePath, unless } from "@paddock/sys";
import { putVersion } from "@paddock/tree";
import { readSmall } from "../home/layout.ts";
import type { Workplace } from "../workplace.ts";

type Trust = NonNullable<Agent["trust"]>;

const valueAt = (top: unknown, keys: string[]) =>
  keys.reduce((value, key) => (isObject(value) ? own(value, key) : undefined), top);

/** The folders that a file of the agent's names as trusted. */
function trustedIn({ file, key, value }: Trust, contents: Buffer | undefined): string[] {
  const at = key.indexOf("*");
  const folders = valueAt(contents && settingsIn(file, contents), key.slice(0, at));
  const entries = Object.entries(isObject(folders) ? folders : {});
  return entries.filter(([, facts]) => valueAt(facts, key.slice(at + 1)) === value).map(([folder]) => folder);
}

/** The same switch, with the folder as a quoted string where it says {folder}. */
const forFolder = (grant: Switch, folder: string): Switch => ({
  ...grant,
  args: (grant.args ?? []).map((word) => word.replaceAll("{folder}", () => JSON.stringify(folder))),
});

/**
 * Each fork has a new path, so an agent would ask every time whether to trust it. It need not, where the user has
 * trusted the project or an earlier fork of it. `usersFiles` are the user's own records of that.
 */
export function passOnTrust(
  trust: Trust,
  place: Workplace,
  usersFiles: (Buffer | undefined)[],
  profileHome?: string,
): Switch[] {
  const name = toBytePath(trust.file);
  const stored = profileHome === undefined ? undefined : Folder.with(profileHome, (home) => readSmall(home, name));
  const isProject = (path: string) => isWithin(place.source, path) || path.replace(/\.\d+$/, "") === place.source;
  if (![stored, ...usersFiles].some((file) => trustedIn(trust, file).some(isProject))) return [];
  if (trust.grant) return [forFolder(trust.grant, place.folder)];

  const settings = stored ? settingsIn(trust.file, stored) : {};
  if (profileHome === undefined || !settings || trustedIn(trust, stored).includes(place.folder)) return [];
  const note = trust.key.reduceRight<unknown>(
    (inner, key) => ({ [key === "*" ? place.folder : key]: inner }),
    trust.value,
  );
  const file = textFile(printSettings(trust.file, mergeSettings(settings, note as Json)));
  // Where this fails, the agent asks.
  unless(["EEXIST", "EISDIR", "EACCES"], () => Folder.with(profileHome, (home) => putVersion(home, name, file)));
  return [];
}
