import { type CredentialUse, parseHosts, placeholderFor } from "@paddock/proxy";
import { addGitSettings } from "../git-variables.ts";
import type { Contribution } from "../start.ts";
import { hostOf, isHosted, readToken, tokenVariables } from "./token.ts";
import { judge, needsBody } from "./verdict.ts";

export const ghBridge: Contribution = (session, bridges) => {
  const { options } = session;
  const host = hostOf(options);
  const [variable] = tokenVariables(host);
  const placeholder = placeholderFor("GH_TOKEN");

  async function refuse(use: CredentialUse): Promise<string | undefined> {
    const verdict = judge(host, use);
    if (verdict === "pass") return undefined;
    return "refuse" in verdict ? verdict.refuse : session.refusal(verdict.ask);
  }

  const names = isHosted(host) ? [host, `api.${host}`, `uploads.${host}`] : [host];
  bridges.credentials.push({
    name: "gh",
    value: () => readToken(options),
    placeholder,
    hosts: parseHosts(names.map((name) => (/:\d+$/.test(name) ? name : `${name}:443`))),
    readsBody: (use) => needsBody(host, use),
    refuse,
  });
  bridges.variables[variable] = placeholder;
  if (host !== "github.com") bridges.variables.GH_HOST = host;
  const helper = `!f() { [ "$1" != get ] || printf 'username=x-access-token\\npassword=%s\\n' ${placeholder}; }; f`;
  // Without ssh, a remote that was cloned over it would be of no use.
  const overSsh = options.allowed.bridges.has("ssh") ? [] : [`git@${host}:`, `ssh://git@${host}/`];
  addGitSettings(bridges, options, [
    [`credential.https://${host}.helper`, helper],
    ...overSsh.map((start): [string, string] => [`url.https://${host}/.insteadOf`, start]),
  ]);
};
