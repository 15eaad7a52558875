import { join } from "node:path";
import { type Credential, parseTarget, ruleFor } from "@paddock/proxy";
import type { Run } from "../attachment.ts";
import { filterSettings, type SettingsName, userSettings } from "../home/registries.ts";
import { userFileReader } from "../home/user-files.ts";
import type { Settings } from "./proxied.ts";

/** `https://LOGIN:PASSWORD@HOST`, or the `//HOST` that starts a key in .npmrc. */
const ADDRESS = /(https?:|^\s*)\/\/(?:([^\s/:@]*):[^\s/]*@|[^\s/]*@)?([^\s/"']+)/gm;
/** A longer name, or one with other characters, may be a token itself. */
const LOGIN_NAME = /^[\w.@+-]{1,19}$|^[\w.+-]+(@|%40)[\w.-]+$|^oauth2accesstoken$/;

interface Login {
  /** As written, with its port if it has one. */
  host: string;
  name: string | undefined;
  placeholder: string;
}

/** The addresses in a text that a secret is bound to. */
export function loginsIn(text: string, credentials: readonly Credential[]): Login[] {
  const logins = new Map<string, Login>();
  for (const [, scheme = "", name, host = ""] of text.matchAll(ADDRESS)) {
    const target = parseTarget(`${scheme.trim() || "https:"}//${host}`);
    const { placeholder } = credentials.find(({ hosts }) => target && ruleFor(hosts, target)) ?? {};
    const known = logins.get(host)?.name ?? (LOGIN_NAME.test(name ?? "") ? name?.replace("%40", "@") : undefined);
    if (placeholder) logins.set(host, { host, name: known, placeholder });
  }
  return [...logins.values()];
}

/** Logs npm, pnpm, Yarn, pip, uv and Cargo in to each of the user's registries that a secret is bound to. */
export function registryLogins({ host, policy, credentials = [] }: Run, folder: string): Settings[] {
  if (credentials.length === 0) return [];
  const read = userFileReader(policy.rules.filter(({ access }) => access === "write").map(({ path }) => path));
  const fileText = (name: SettingsName) => userSettings(host, read, name) ?? "";
  const variables = (names: RegExp, env = policy.env as NodeJS.ProcessEnv) =>
    Object.keys(env).flatMap((name) => (names.test(name) ? [env[name]] : []));
  const logins = (...texts: unknown[]) => loginsIn(texts.flat().join("\n"), credentials);
  const inFile = (variable: string, name: string, text: string): Settings => ({
    files: { [name]: text },
    variables: { [variable]: join(folder, name) },
  });
  const all: Settings[] = [];

  const npmrc = fileText(".npmrc");
  const ofProject = read(join(policy.cwd, ".npmrc"))?.toString();
  const npm = logins(npmrc, ofProject, variables(/^npm_config_.*registry$/i), "https://registry.npmjs.org");
  const tokens = npm.map((login) => `//${login.host}/:_authToken=${login.placeholder}\n`).join("");
  if (tokens) all.push(inFile("NPM_CONFIG_USERCONFIG", "npmrc", filterSettings(".npmrc", npmrc).text + tokens));

  const [yarn] = logins(/^npmRegistryServer:.*/m.exec(fileText(".yarnrc.yml")));
  if (yarn) all.push({ files: {}, variables: { YARN_NPM_AUTH_TOKEN: yarn.placeholder } });

  const indexes = /^(PIP|UV)_.*INDEX(_URL)?$/;
  const machines = logins(fileText(".config/pip/pip.conf"), variables(indexes, host.env), variables(indexes)).map(
    (login) =>
      `machine ${login.host.replace(/:\d+$/, "")} login ${login.name ?? "__token__"} password ${login.placeholder}\n`,
  );
  if (machines.length > 0) all.push(inFile("NETRC", "netrc", machines.join("")));

  for (const [, name = "", body] of fileText(".cargo/config.toml").matchAll(/\[registries\."?([\w-]+)"?\]([^[]*)/g)) {
    const [cargo] = logins(body);
    const prefix = `CARGO_REGISTRIES_${name.toUpperCase().replaceAll("-", "_")}`;
    const set = { [`${prefix}_TOKEN`]: cargo?.placeholder ?? "", [`${prefix}_CREDENTIAL_PROVIDER`]: "cargo:token" };
    if (cargo) all.push({ files: {}, variables: set });
  }
  return all;
}
