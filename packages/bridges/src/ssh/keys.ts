import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { Failure, t } from "@paddock/cli";
import { expandHome, readSmallFile } from "@paddock/gitdir";
import type { Desk } from "../options.ts";
import { isSteerable } from "../programs.ts";

const LARGEST_FILE = 16 * 2 ** 20;
const PUBLIC_KEY = /^(?:key::)?((?:ssh|ecdsa|sk)-[\w@.-]+)[ \t]+([A-Za-z\d+/]+=*)(\s|$)/;

export const fingerprintOf = (blob: Buffer): string =>
  `SHA256:${createHash("sha256").update(blob).digest("base64").replace(/=+$/, "")}`;

/** A file of the user's. One that the sandbox could have replaced counts as missing. */
export const readUserText = (desk: Desk, path: string): string | undefined =>
  isSteerable(desk, path)
    ? undefined
    : readSmallFile(path, LARGEST_FILE)
        ?.toString()
        .replace(/^\ufeff/, "");

export interface NamedKey {
  fingerprint: string;
  /** As in a .pub file, without the comment. */
  line?: string;
  privateFile?: string;
}

function fromLine(text: string | undefined): NamedKey | undefined {
  const [, type, encoded] = PUBLIC_KEY.exec(text?.trim() ?? "") ?? [];
  return encoded
    ? { fingerprint: fingerprintOf(Buffer.from(encoded, "base64")), line: `${type} ${encoded}` }
    : undefined;
}

/** A key as users name one: by its fingerprint, its public line, or the path of either of its files. */
export function readKey(desk: Desk, name: string): NamedKey {
  if (/^SHA256:[A-Za-z\d+/]{43}$/.test(name)) return { fingerprint: name };
  const literal = fromLine(name);
  if (literal) return literal;
  // What is neither may be a pasted private key.
  const path = /\n|PRIVATE KEY/.test(name) ? "" : expandHome(name);
  if (!isAbsolute(path))
    throw new Failure("bridges.ssh", t`a key is named by its full path or its SHA256: fingerprint`);
  const privateFile = path.replace(/\.pub$/, "");
  const key = fromLine(readUserText(desk, `${privateFile}.pub`));
  if (!key) {
    throw new Failure(
      `${privateFile}.pub`,
      t`is no public key, or lies where the sandbox can write`,
      t`\`ssh-keygen -y\` prints a key's public half`,
    );
  }
  return path === privateFile && existsSync(path) && !isSteerable(desk, path) ? { ...key, privateFile } : key;
}

/** The keys that the settings choose. Undefined where they leave it at all those in the user's agent. */
export function chosenKeys(desk: Desk): NamedKey[] | undefined {
  const { keys, signing_key } = desk.settings?.ssh ?? {};
  return keys && [...keys, ...(signing_key ? [signing_key] : [])].map((name) => readKey(desk, name));
}
