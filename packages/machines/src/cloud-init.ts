import { isDeepStrictEqual } from "node:util";
import { Failure, t } from "@paddock/cli";
import { GUEST_USER } from "./guest-command.ts";
import { type Ids, userScript } from "./guest-user.ts";
import type { HostKey } from "./keys.ts";

type Settings = Record<string, unknown>;

export interface GuestSetUp {
  name: string;
  /** Undefined where the driver maps ids itself. */
  ids: Ids | undefined;
  publicKey: string;
  hostKey: HostKey;
  /** What else the driver cannot do without. */
  more?: Settings;
}

/** All commands share a connection, on which sshd would allow ten. A forward listens where its rule says. */
export const SSHD_SETTINGS = {
  path: "/etc/ssh/sshd_config.d/10-vmctl.conf",
  content: "MaxSessions 1000\nGatewayPorts clientspecified\n",
};

const isSettings = (value: unknown): value is Settings =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

/** Lists are joined, ours first. Two different values for one setting are an error, since either loss would be silent. */
function merged(ours: unknown, theirs: unknown, path: string): unknown {
  if (theirs === undefined || theirs === null) return ours ?? theirs;
  if (ours === undefined || isDeepStrictEqual(ours, theirs)) return theirs;
  if (typeof ours === "number" && `${ours}` === theirs) return ours;
  if (Array.isArray(ours) && (Array.isArray(theirs) || typeof theirs === "string")) return [...ours, ...listOf(theirs)];
  if (!isSettings(ours) || !isSettings(theirs)) {
    throw new Failure(path, t`vmctl needs its own value here to reach the machine`, t`remove this setting`);
  }
  const names = Object.keys({ ...ours, ...theirs });
  return Object.fromEntries(names.map((name) => [name, merged(ours[name], theirs[name], `${path}.${name}`)]));
}

function users({ ids, publicKey }: GuestSetUp, theirs: Settings): unknown[] {
  const listed = typeof theirs.users === "string" ? theirs.users.split(/\s*,\s*/) : listOf(theirs.users);
  const isGuestUser = (user: unknown): boolean => (isSettings(user) ? user.name : user) === GUEST_USER;
  const needed = {
    name: GUEST_USER,
    ...(ids && { uid: ids.uid }),
    sudo: ["ALL=(ALL) NOPASSWD:ALL"],
    // Keys at the top level are for the image's own user, whose place this one takes.
    ssh_authorized_keys: [publicKey, ...listOf(theirs.ssh_authorized_keys)],
  };
  const own = merged(needed, listed.filter(isSettings).find(isGuestUser), "cloud-init.users") as Settings;
  return [{ shell: "/bin/bash", ...own }, ...listed.filter((user) => !isGuestUser(user))];
}

/** What vmctl needs of cloud-init, together with the user's own settings. */
export function cloudConfig(setUp: GuestSetUp, theirs: Settings): Settings {
  const { name, ids, hostKey, more } = setUp;
  const needed = {
    ssh_keys: { ed25519_private: hostKey.privateKey, ed25519_public: hostKey.publicKey },
    write_files: [SSHD_SETTINGS],
    ...(ids && { bootcmd: [["sh", "-c", userScript(ids)]] }),
  };
  const usual = { hostname: name.replace(/[._]/g, "-"), manage_etc_hosts: true, locale: false, ssh_pwauth: false };
  const all = merged(merged(needed, more, "cloud-init"), theirs, "cloud-init") as Settings;
  return { ...usual, ...all, users: users(setUp, theirs) };
}

/** JSON is YAML, and leaves no doubt about words such as `no` and `0644`. */
function textOf(settings: unknown): string {
  const json = JSON.stringify(settings, undefined, 2);
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  // YAML refuses these characters, or takes them for the end of a line.
  return `#cloud-config\n${json.replace(/[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g, escaped)}\n`;
}

export const userData = (setUp: GuestSetUp, theirs: Settings): string => textOf(cloudConfig(setUp, theirs));

/** For a driver whose own tools make the guest's user. */
export const userDataWith = (ours: Settings, theirs: Settings): string => textOf(merged(ours, theirs, "cloud-init"));
