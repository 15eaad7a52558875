import { existsSync } from "node:fs";
import { join } from "node:path";
import { withoutCredentials } from "@paddock/gitdir";
import { userPath } from "@paddock/sys";
import { looksSecret } from "../credentials.ts";
import type { Host } from "../host.ts";
import type { ReadUserFile } from "./user-files.ts";

/** A package manager's settings, of which only where to fetch from, and whom to trust there, go into a sandbox. */
interface SettingsFile {
  /** Where the user's may be. The first that exists counts. */
  sources: (host: Host) => (string | undefined)[];
  /** The keys that are kept. */
  keys: RegExp;
  /** The sections in which they are, if the format has sections. */
  sections?: RegExp;
}

/** By name in the sandbox's home. */
const FILES = {
  ".npmrc": {
    sources: ({ env, home }) => [env.npm_config_userconfig, env.NPM_CONFIG_USERCONFIG, join(home, ".npmrc")],
    keys: /^((@[\w.-]+:)?registry|ca(file|\[\])?|strict-ssl|(https?-|no)?proxy|fetch-[\w-]+|ignore-scripts|audit|fund|update-notifier|nodedir|omit-lockfile-registry-resolved|save-(exact|prefix)|min(imum)?-release-age)$/i,
  },
  ".yarnrc.yml": {
    sources: ({ home }) => [join(home, ".yarnrc.yml")],
    keys: /^(npmRegistryServer|https?Proxy|(httpsC|c)aFilePath|enableStrictSsl|enableScripts)$/,
  },
  ".config/pip/pip.conf": {
    sources: ({ env, home }) => [env.PIP_CONFIG_FILE, userPath("CONFIG", "pip/pip.conf"), join(home, ".pip/pip.conf")],
    keys: /^((extra-)?index[-_]url|trusted[-_]host|cert|proxy|timeout)$/i,
    sections: /^(global|install)$/,
  },
  ".cargo/config.toml": {
    sources: ({ env, home }) => ["config.toml", "config"].map((name) => join(env.CARGO_HOME ?? `${home}/.cargo`, name)),
    keys: /^(replace-with|registry|index|protocol|cainfo|proxy|check-revoke|git-fetch-with-cli|retry)$/,
    sections: /^((source|registries)\..+|http|net)$/,
  },
} satisfies Record<string, SettingsFile>;

export type SettingsName = keyof typeof FILES;

const CERTIFICATE_KEY = /^(cafile|cert|cainfo|(https)?caFilePath)$/i;

export interface Filtered {
  text: string;
  /** The files of certificates that it names. */
  certificates: string[];
}

/** The lines of a settings file that `keys` and `sections` allow, with no login in them. */
export function filterSettings(name: SettingsName, text: string): Filtered {
  const { keys, sections }: SettingsFile = FILES[name];
  const filtered: Filtered = { text: "", certificates: [] };
  let isWanted = !sections;
  let isInValue = false;
  for (const raw of text.split(/\r\n?|\n/)) {
    const line = withoutCredentials(raw.trim());
    const section = /^\[(.*)\]\s*(#.*)?$/.exec(line)?.[1]?.trim();
    const [, key = "", value = ""] = /^(@[\w.-]+:\w+|[\w[\]-]+)\s*[=:](?!\/\/)\s*(.*)$/.exec(line) ?? [];
    // pip lets a list go on over indented lines.
    const goesOn: boolean = isInValue && sections !== undefined && /^\s+[\w/][^\s=]*$/.test(raw.trimEnd());
    if (section !== undefined) isWanted = sections?.test(section) ?? false;
    isInValue = isWanted && (goesOn || keys.test(key)) && !looksSecret(line);
    if (isInValue || (isWanted && section)) filtered.text += `${goesOn ? "    " : ""}${line}\n`;
    if (isInValue && CERTIFICATE_KEY.test(key)) filtered.certificates.push(value.replace(/^["']|["']$/g, ""));
  }
  return filtered;
}

/** The user's own file, tokens and all. */
export function userSettings(host: Host, readUserFile: ReadUserFile, name: SettingsName): string | undefined {
  const source = FILES[name].sources(host).find((path) => path && existsSync(path));
  return source && readUserFile(source)?.toString();
}

/** The user's registry settings without their tokens, by their name in the sandbox's home. */
export function registrySettings(host: Host, readUserFile: ReadUserFile): Map<string, Filtered> {
  const found = new Map<string, Filtered>();
  for (const name of Object.keys(FILES) as SettingsName[]) {
    const text = userSettings(host, readUserFile, name);
    if (text) found.set(name, filterSettings(name, text));
  }
  return found;
}
