import { readSmallFile } from "@paddock/gitdir";
import { absolute, type Host } from "../host.ts";
import type { Openings } from "./openings.ts";

const REASON = "the user's certificate authorities";
const NAMES_A_FILE =
  /^(NODE_EXTRA_CA_CERTS|(NIX_)?SSL_CERT_FILE|\w+_(CA_BUNDLE|CAINFO|CA_CERTS)|NPM_CONFIG_CAFILE|(PIP|DENO)_CERT)$/;
const MAX_BUNDLE = 16 * 2 ** 20;

/** Opens the certificate authorities that the user's variables name, and the `configured` files of them. */
export function openCertificates(host: Host, openings: Openings, configured: readonly string[]): void {
  const named = Object.keys(host.env).flatMap(
    (name) => (NAMES_A_FILE.test(name.toUpperCase()) && host.env[name]) || [],
  );
  for (const typed of new Set([...named, ...configured])) {
    const real = openings.follow(absolute(host, typed));
    if (real === undefined || openings.isOpen(real)) continue;
    // A setting may name any file, and a bundle may hold a client's key as well.
    const text = readSmallFile(real, MAX_BUNDLE);
    if (text?.includes("CERTIFICATE-----") && !text.includes("PRIVATE KEY")) openings.open(real, REASON);
  }
  for (const folder of host.env.SSL_CERT_DIR?.split(":") ?? [])
    if (folder.startsWith("/")) openings.open(folder, REASON);
}
