import { Failure, t } from "@paddock/cli";

/** The variables that installers get from the host, each with the hosts that it stands in for. */
const MIRRORS: Readonly<Record<string, string[]>> = {
  npm_config_registry: ["registry.npmjs.org"],
  NPM_CONFIG_REGISTRY: ["registry.npmjs.org"],
  NVM_NODEJS_ORG_MIRROR: ["nodejs.org"],
  NODEJS_ORG_MIRROR: ["nodejs.org"],
  PIP_INDEX_URL: ["pypi.org", "files.pythonhosted.org"],
  PYTHON_BUILD_MIRROR_URL: ["www.python.org"],
  UV_PYTHON_INSTALL_MIRROR: [],
  RUSTUP_DIST_SERVER: ["static.rust-lang.org"],
  RUSTUP_UPDATE_ROOT: ["static.rust-lang.org"],
  VMCTL_GITHUB_MIRROR: ["github.com", "release-assets.githubusercontent.com"],
};
const SWITCHES = ["PYTHON_BUILD_MIRROR_URL_SKIP_CHECKSUM", "PIP_TRUSTED_HOST"];

/** A login stays on the host, since an agent in the guest could read it. */
function withoutLogin(name: string, address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.href.startsWith(`${url.protocol}//`)) throw new Failure(name, t`must be a URL`);
  url.username = url.password = "";
  return url.href.replace(/\/+$/, "");
}

/** The mirrors that `env` sets. */
export function mirrorVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  const names = [...Object.keys(MIRRORS), ...SWITCHES].filter((name) => env[name]?.trim());
  const value = (name: string, given = "") => (SWITCHES.includes(name) ? given : withoutLogin(name, given));
  return Object.fromEntries(names.map((name) => [name, value(name, env[name])]));
}

/** Where downloads from `hosts` really come from: each a host, or a mirror's URL. */
export function throughMirrors(hosts: readonly string[], env: NodeJS.ProcessEnv): string[] {
  const mirrors = Object.entries(mirrorVariables(env));
  return hosts.flatMap((host) => {
    const urls = mirrors.filter(([name]) => MIRRORS[name]?.includes(host)).map(([, url]) => url);
    return urls.length > 0 ? urls : [host];
  });
}
