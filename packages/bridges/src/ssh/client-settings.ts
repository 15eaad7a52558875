import { homedir } from "node:os";
import { join } from "node:path";
import { shellWord } from "@paddock/cli";
import { expandHome, settingOf, userConfig } from "@paddock/gitdir";
import { toText } from "@paddock/sys";
import type { BridgeOptions, Bridges } from "../options.ts";
import { log } from "../programs.ts";
import { readKey, readUserText } from "./keys.ts";

/** Where a host is and who the user is there. Nothing here names a file or runs a program. */
const KEPT = ["host", "hostname", "user", "port", "hostkeyalias"];

/** The aliases in a user's ssh_config. A Match block may depend on a command, so it is left out. */
export function hostAliases(config: string): string[] {
  let isInMatch = false;
  return config.split(/\r?\n/).flatMap((line) => {
    const keyword = /^\s*(\w+)[\s=]/.exec(line)?.[1]?.toLowerCase() ?? "";
    if (keyword === "host" || keyword === "match") isInMatch = keyword === "match";
    return KEPT.includes(keyword) && !isInMatch ? [line.replace(/\s#.*/, "").trim()] : [];
  });
}

const quoted = (path: string): string => `"${path.replace(/["\\]/g, "\\$&")}"`;

/** Adds ssh's settings and the user's known hosts to `files`, and returns where the settings are inside. */
export function addSshFiles({ files, folder, shimFolder }: Bridges, options: BridgeOptions): string {
  const own = (name: string) => readUserText(options, join(homedir(), ".ssh", name)) ?? "";
  files.set("known_hosts", [own("known_hosts"), readUserText(options, "/etc/ssh/ssh_known_hosts") ?? ""].join("\n"));
  const lines = [
    `GlobalKnownHostsFile ${quoted(join(folder, "known_hosts"))}`,
    // biome-ignore lint/suspicious/noTemplateCurlyInString: ssh expands it
    'UserKnownHostsFile "${HOME}/.ssh_known_hosts"',
    ...hostAliases(own("config")),
  ];
  if (options.network.isNarrowed)
    lines.unshift(`ProxyCommand ${shellWord(join(shimFolder, "paddock-connect")).replaceAll("%", "%%")} %h %p`);
  // A guest's own settings name the user's proxy. On the host, a sandbox may see root's files as a stranger's.
  if (options.inside.folder) lines.push("Host *", "Include /etc/ssh/ssh_config");
  files.set("ssh_config", `${lines.join("\n")}\n`);
  return join(folder, "ssh_config");
}

/** What makes git sign inside as it does outside. There is nothing where the user signs with gpg, or not at all. */
export function signingSettings({ files, folder }: Bridges, options: BridgeOptions): [string, string][] {
  const config = userConfig(options.gitDir);
  const setting = (key: string) => toText(settingOf(config, key) ?? "");
  const named = options.settings?.ssh?.signing_key;
  let line = named && readKey(options, named).line;
  if (!named && setting("gpg.format") === "ssh" && setting("user.signingkey")) {
    try {
      line = readKey(options, setting("user.signingkey")).line;
    } catch (error) {
      log(`ssh: user.signingKey: ${(error as Error).message}`);
    }
  }
  if (!line) return [];
  const signers = setting("gpg.ssh.allowedsignersfile");
  const known = signers && readUserText(options, expandHome(signers));
  files.set("allowed_signers", `${known || ""}\n${setting("user.email") || "*"} namespaces="git" ${line}\n`);
  const switches = ["commit.gpgsign", "tag.gpgsign"].map((key): [string, string] => [
    key,
    named && key === "commit.gpgsign" ? "true" : setting(key),
  ]);
  return [
    ["gpg.format", "ssh"],
    ["user.signingkey", `key::${line}`],
    ["gpg.ssh.allowedsignersfile", join(folder, "allowed_signers")],
    ...switches.filter(([, value]) => value),
  ];
}
