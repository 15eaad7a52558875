import { join } from "node:path";
import { type Credential, parseTarget, ruleFor } from "@paddock/proxy";
import type { Run } from "../attachment.ts";
import { filterSettings, type SettingsName, userSettings } from "../home/registries.ts";
import { type ReadUserFile, userFileReader } from "../home/user-files.ts";
import { absolute } from "../host.ts";
import type { Settings } from "./proxied.ts";

/** `https://LOGIN:PASSWORD@HOST`, or the `//HOST` that starts a key in .npmrc. */
const ADDRESS = /(https?:|^[ \t\uFEFF]*)\/\/(?:([^\s/:@]*):[^\s/]*@|[^\s/]*@)?([^\s/"']+)/gm;
/** A longer name, or one with other characters, may be a token itself. */
const LOGIN_NAME = /^[\w.@+-]{1,19}$|^[\w.+-]+(@|%40)[\w.-]+$|^oauth2accesstoken$/;

const NPM_REGISTRY = "https://registry.npmjs.org";
const ROOT_VARIABLES = {
  ".npmrc": "npm_config_cafile",
  ".config/pip/pip.conf": "PIP_CERT",
  ".cargo/config.toml": "CARGO_HTTP_CAINFO",
} satisfies Partial<Record<SettingsName, string>>;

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

const valuesOf = (env: NodeJS.ProcessEnv, names: RegExp) =>
  Object.keys(env).flatMap((name) => (names.test(name) ? [env[name]] : []));

/** The package managers' side of a run with secrets, read from the user's own settings. */
export class Registries {
  private readonly read: ReadUserFile;

  constructor(
    private readonly run: Run,
    private readonly folder: string,
  ) {
    this.read = userFileReader(run.policy.rules.filter(({ access }) => access === "write").map(({ path }) => path));
  }

  /** The authorities that the settings name, as the variables that mean the same. The proxy has to trust them too. */
  roots(): NodeJS.ProcessEnv {
    const named = Object.entries(ROOT_VARIABLES).flatMap(([name, variable]) => {
      const [path] = filterSettings(name as SettingsName, this.text(name as SettingsName)).certificates;
      return path ? [[variable, absolute(this.run.host, path)]] : [];
    });
    return Object.fromEntries(named);
  }

  /** Gives a placeholder as the login of each registry that a secret is bound to. */
  logins(): Settings[] {
    return [this.npm(), this.yarn(), this.pip(), this.cargo()].flat();
  }

  private text(name: SettingsName): string {
    return userSettings(this.run.host, this.read, name) ?? "";
  }

  private boundIn(...texts: unknown[]): Login[] {
    return loginsIn(texts.flat().join("\n"), this.run.credentials ?? []);
  }

  /** Placeholders differ from run to run, so they stay out of the home, which runs share. */
  private inFile(variable: string, name: string, lines: string[], before = ""): Settings[] {
    if (lines.length === 0) return [];
    return [
      { files: { [name]: `${before}${lines.join("\n")}\n` }, variables: { [variable]: join(this.folder, name) } },
    ];
  }

  private npm(): Settings[] {
    const { cwd, env } = this.run.policy;
    const [users, projects] = [this.text(".npmrc"), this.read(join(cwd, ".npmrc"))?.toString()];
    const logins = this.boundIn(users, projects, valuesOf(env, /^npm_config_.*registry$/i), NPM_REGISTRY);
    const lines = logins.map(({ host, placeholder }) => `//${host}/:_authToken=${placeholder}`);
    return this.inFile("NPM_CONFIG_USERCONFIG", "npmrc", lines, filterSettings(".npmrc", users).text);
  }

  private yarn(): Settings[] {
    const logins = this.boundIn(/^npmRegistryServer:.*/m.exec(this.text(".yarnrc.yml")));
    return logins.map(({ placeholder }) => ({ variables: { YARN_NPM_AUTH_TOKEN: placeholder } }));
  }

  private pip(): Settings[] {
    const indexes = [this.run.host, this.run.policy].flatMap(({ env }) => valuesOf(env, /^(PIP|UV)_.*INDEX(_URL)?$/));
    const lines = this.boundIn(this.text(".config/pip/pip.conf"), indexes).map(
      ({ host, name = "__token__", placeholder }) =>
        `machine ${host.replace(/:\d+$/, "")} login ${name} password ${placeholder}`,
    );
    return this.inFile("NETRC", "netrc", lines);
  }

  private cargo(): Settings[] {
    const sections = [...this.text(".cargo/config.toml").matchAll(/\[registries\."?([\w-]+)"?\]([^[]*)/g)];
    return sections.flatMap(([, name = "", body]) => {
      const prefix = `CARGO_REGISTRIES_${name.toUpperCase().replaceAll("-", "_")}`;
      return this.boundIn(body).map(({ placeholder }) => ({
        variables: { [`${prefix}_TOKEN`]: placeholder, [`${prefix}_CREDENTIAL_PROVIDER`]: "cargo:token" },
      }));
    });
  }
}
