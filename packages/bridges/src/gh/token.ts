import { Failure, t } from "@paddock/cli";
import type { Desk } from "../options.ts";
import { findTrustedProgram, outputOf } from "../programs.ts";

export const hostOf = ({ settings }: Desk): string => settings?.gh?.host?.replace(/:443$/, "") ?? "github.com";

/** GitHub's own servers have the API under another name. A company's server has it under /api. */
export const isHosted = (host: string): boolean => host === "github.com" || host.endsWith(".ghe.com");

/** Those in which gh looks for a host's token, in its order. */
export const tokenVariables = (host: string): [string, string] =>
  isHosted(host) ? ["GH_TOKEN", "GITHUB_TOKEN"] : ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

export async function readToken(desk: Desk): Promise<string> {
  const host = hostOf(desk);
  const variables = tokenVariables(host);
  const token =
    variables.map((name) => process.env[name]?.trim()).find(Boolean) ??
    (findTrustedProgram(desk, "gh") &&
      (await outputOf(desk, ["gh", "auth", "token", "--hostname", host]))?.toString().trim());
  if (!token)
    throw new Failure(host, t`the host has no token for it`, t`run \`gh auth login\` there, or set ${variables[0]}`);
  return token;
}
