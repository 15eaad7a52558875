import { existsSync, lstatSync, readdirSync } from "node:fs";
import { DENIED, isMac, MISSING, resolveLinks, unless } from "@paddock/sys";
import type { Link, Rule } from "./policy.ts";
import { decidingRule } from "./rules.ts";
import { MAC_SECRETS, MAC_SETTINGS_FOLDERS, MAC_SYSTEM_PATHS } from "./seatbelt/system-paths.ts";

const SYSTEM_PATHS = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc"],
  ...["/nix/store", "/run/current-system", "/gnu/store", "/opt/google", "/var/cache/fontconfig"],
  // These often lead into /run, which is closed for its sockets and secrets.
  ...["/etc/resolv.conf", "/etc/hosts", "/etc/localtime"],
];

/** The rest of /sys holds firmware settings and the kernel's traces, which only root can read. */
const SYS_FOR_ROOT = ["/sys/devices", "/sys/bus", "/sys/class", "/sys/fs/cgroup", "/sys/kernel/mm"];

/** What a group such as shadow or ssl-cert opens to an ordinary user. */
const GROUP_SECRETS = ["/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private"];
const SETTINGS_FOLDERS = ["/etc", "/usr/local/etc"];

const UNREACHABLE = [...MISSING, ...DENIED];
const OTHERS_READ = 0o004;
const isRoot = () => process.geteuid?.() === 0;
const statOf = (path: string) => unless(UNREACHABLE, () => lstatSync(path, { throwIfNoEntry: false }));

/** Root owns the host's secrets, so it reads them even without capabilities. Their modes tell which they are. */
function privateBelow(folder: string): string[] {
  const entries = unless(UNREACHABLE, () => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    if (entry.isSymbolicLink()) return [];
    const path = `${folder}/${entry.name}`;
    const stat = statOf(path);
    if (stat && !(stat.mode & OTHERS_READ)) return [path];
    return entry.isDirectory() ? privateBelow(path) : [];
  });
}

function secrets(): string[] {
  if (isMac) return [...MAC_SECRETS.filter(statOf), ...MAC_SETTINGS_FOLDERS.flatMap(privateBelow)];
  if (isRoot()) return SETTINGS_FOLDERS.flatMap(privateBelow);
  const groups = process.getgroups?.() ?? [];
  return GROUP_SECRETS.filter((path) => groups.includes(statOf(path)?.gid ?? -1));
}

/** The system's programs, libraries and settings, which any command may read, less the secrets among them. */
export function systemRules(): { rules: Rule[]; links: Link[] } {
  const rules: Rule[] = [];
  const links: Link[] = [];
  const paths = isMac ? MAC_SYSTEM_PATHS : [...SYSTEM_PATHS, ...(isRoot() ? SYS_FOR_ROOT : ["/sys"])];
  for (const named of paths.filter((path) => existsSync(path))) {
    const { path, links: taken } = resolveLinks(named);
    if (!decidingRule({ rules }, path)) rules.push({ path, access: "read", reason: "the system" });
    links.push(...taken.filter((link) => !decidingRule({ rules }, link.path)));
  }
  for (const path of secrets()) rules.push({ path, access: "hidden", reason: "a secret of the system" });
  return { rules, links };
}
