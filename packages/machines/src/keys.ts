import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DriverOptions } from "./driver.ts";
import { runProgram } from "./programs.ts";
import { machinePath, statePath, withLock } from "./records.ts";
import { writePrivately } from "./stored.ts";

export interface KeyPair {
  /** Of the private key. */
  path: string;
  publicKey: string;
}

/** The key at a path, which is made if there is none. */
export async function keyAt(path: string): Promise<KeyPair> {
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const scratch = mkdtempSync(join(dirname(path), ".new-key-"));
    try {
      await runProgram(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "vmctl", "-f", join(scratch, "key")]);
      renameSync(join(scratch, "key"), path);
    } finally {
      rmSync(scratch, { recursive: true });
    }
  }
  const { stdout } = await runProgram(["ssh-keygen", "-y", "-P", "", "-f", path]);
  return { path, publicKey: stdout.trim() };
}

/** vmctl's own key, made at first need. Its name is one that no other tool's key in the same folder has. */
export const ownKey = ({ keysFolder = statePath("ssh") }: DriverOptions): Promise<KeyPair> =>
  withLock("key", () => keyAt(join(keysFolder, "vmctl_ed25519")));

/** The name under which every machine's host key is pinned, each in a file of its own. */
export const HOST_ALIAS = "vmctl";

export const knownHostsOf = (name: string): string => machinePath(name, "known_hosts");

/** From now on ssh accepts only this key from the machine. */
export const pinHostKey = (name: string, publicKey: string): void =>
  writePrivately(knownHostsOf(name), `${HOST_ALIAS} ${publicKey.trim().split(/\s+/, 2).join(" ")}\n`);

export interface HostKey {
  privateKey: string;
  publicKey: string;
}

/** The key that a machine is to prove itself with, made at first need and pinned before the machine ever runs. */
export async function hostKey(name: string): Promise<HostKey> {
  const { path, publicKey } = await keyAt(machinePath(name, "host_key"));
  pinHostKey(name, publicKey);
  return { privateKey: readFileSync(path, "utf8"), publicKey };
}
