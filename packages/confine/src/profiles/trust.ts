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

/** What a file of the agent's says of each folder that it names: true for trusted. */
function verdictsIn({ file, key, value }: Trust, contents: Buffer | undefined): Map<string, boolean> {
  const at = key.indexOf("*");
  const folders = valueAt(contents && settingsIn(file, contents), key.slice(0, at));
  const entries = Object.entries(isObject(folders) ? folders : {});
  return new Map(entries.map(([folder, facts]) => [folder, valueAt(facts, key.slice(at + 1)) === value]));
}

/** The nearest folder with a verdict decides. A numbered fork speaks for its source. */
function trusts(trust: Trust, contents: Buffer | undefined, source: string): boolean {
  const verdicts = [...verdictsIn(trust, contents)];
  const holds = (path: string) => (trust.isExact ? path === source : isWithin(source, path));
  const [nearest] = verdicts.filter(([path]) => holds(path)).sort(([a], [b]) => b.length - a.length);
  return nearest?.[1] || verdicts.some(([path, isTrusted]) => isTrusted && path.replace(/\.\d+$/, "") === source);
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
  if (![stored, ...usersFiles].some((file) => trusts(trust, file, place.source))) return [];
  if (trust.grant) return [forFolder(trust.grant, place.folder)];

  const settings = stored ? settingsIn(trust.file, stored) : {};
  if (profileHome === undefined || !settings || verdictsIn(trust, stored).get(place.folder)) return [];
  const note = trust.key.reduceRight<unknown>(
    (inner, key) => ({ [key === "*" ? place.folder : key]: inner }),
    trust.value,
  );
  const file = textFile(printSettings(trust.file, mergeSettings(settings, note as Json)));
  // Where this fails, the agent asks.
  unless(["EEXIST", "EISDIR", "EACCES"], () => Folder.with(profileHome, (home) => putVersion(home, name, file)));
  return [];
}
