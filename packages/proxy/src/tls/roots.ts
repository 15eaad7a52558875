import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DENIED, MISSING, unless } from "@paddock/sys";
import type { Trust, Variables } from "../options.ts";

/** Certificate authorities, as PEM. */
export interface Roots {
  system: string;
  /** Those that the user's variables add. */
  users: string;
}

const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** Each of these replaces the roots of the programs that read it. */
const BUNDLE_VARIABLES = [
  "SSL_CERT_FILE",
  "NIX_SSL_CERT_FILE",
  "CURL_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "REQUESTS_CA_BUNDLE",
  "PIP_CERT",
  "CARGO_HTTP_CAINFO",
  "DENO_CERT",
  "AWS_CA_BUNDLE",
  // A cafile in any npmrc would hide NODE_EXTRA_CA_CERTS.
  "npm_config_cafile",
];

/** Where the user has set one of these, it wins over the others. */
const OVERRIDING_VARIABLES = ["NPM_CONFIG_CAFILE", "CODEX_CA_CERTIFICATE"];

const MAX_BUNDLE = 16 * 2 ** 20;

const textOf = (path: string): string =>
  unless([...MISSING, ...DENIED], () => {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= MAX_BUNDLE ? readFileSync(path, "utf8") : "";
  }) ?? "";

/** The certificates alone, since a bundle may hold a client's key as well. */
const certificatesIn = (path: string): string[] =>
  textOf(path).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];

/** The file that npm's settings for the whole machine name. */
const npmsOwnRoots = (): string[] =>
  textOf(join(process.execPath, "../../etc/npmrc")).match(/(?<=^cafile *= *"?)\/[^"\r\n]*/m) ?? [];

const joined = (certificates: Iterable<string>): string => [...certificates, ""].join("\n");

export function readRoots(env: Variables): Roots {
  const bundle = SYSTEM_BUNDLES.find((path) => unless(DENIED, () => statSync(path, { throwIfNoEntry: false })));
  const system: readonly string[] = bundle ? certificatesIn(bundle) : require("node:tls").rootCertificates;
  const names = ["NODE_EXTRA_CA_CERTS", ...BUNDLE_VARIABLES, ...OVERRIDING_VARIABLES];
  const paths = new Set([...names.flatMap((name) => env[name] || []), ...npmsOwnRoots()]);
  const users = Array.from(paths, (path) => (path === bundle ? system : certificatesIn(path))).flat();
  return { system: joined(system), users: joined(new Set(users)) };
}

/** Makes clients trust `certificate` beside what they trust already. */
export function trustIn(folder: string, certificate: string, { system, users }: Roots, env: Variables): Trust {
  const replaced = [...BUNDLE_VARIABLES, ...OVERRIDING_VARIABLES.filter((name) => env[name])];
  return {
    certificate,
    files: { "all-roots.pem": certificate + users + system, "extra-roots.pem": certificate + users },
    variables: {
      ...Object.fromEntries(replaced.map((name) => [name, `${folder}/all-roots.pem`])),
      NODE_EXTRA_CA_CERTS: `${folder}/extra-roots.pem`,
    },
  };
}
