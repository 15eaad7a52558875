import { type Agent, ownsVariable } from "@paddock/agents";
import { UsageError } from "@paddock/cli";
import { withoutCredentials } from "@paddock/gitdir";
import { isWithin } from "@paddock/sys";
import { holdsCredential } from "./credentials.ts";

const oneOf = (names: string) => new RegExp(`^(${names.split(/\s+/).join("|")})$`);

/** Ways to a process of the host. */
const SERVICES = oneOf(
  `SSH_AUTH_SOCK SSH_AGENT_PID GPG_AGENT_INFO DBUS_.* DISPLAY WAYLAND_DISPLAY XAUTHORITY SESSION_MANAGER TMUX
   TMUX_PANE STY ZELLIJ.* NVIM KITTY_LISTEN_ON SWAYSOCK I3SOCK VSCODE_(IPC|GIT).* .*_ASKPASS CLAUDE_CODE_SSE_PORT`,
);

/** Places of the user's that programs write to or take settings from. Without these, they use the sandbox's home. */
const PLACES = oneOf(
  `XDG_(CACHE|CONFIG|DATA|STATE)_HOME XDG_RUNTIME_DIR TMPDIR TMP TEMP TMUX_TMPDIR OLDPWD HISTFILE ZDOTDIR GNUPGHOME
   (CARGO|PNPM|COREPACK|GRADLE_USER|COMPOSER|HF|PIPX)_HOME CARGO_TARGET_DIR GO(PATH|BIN|CACHE|MODCACHE|ENV)
   .*_CACHE(_DIR|_FOLDER)? S?CCACHE_DIR P?NPM_CONFIG_(PREFIX|USERCONFIG|STORE_DIR) PIP_CONFIG_FILE
   GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|CONFIG|CONFIG_(GLOBAL|COUNT|PARAMETERS|KEY_.*|VALUE_.*))`,
);

// Dropped whole, these would send an install to the public registry, where a private name may be a stranger's.
const ADDRESSES = /registry|index(_url)?$|proxy$/i;

export interface VariableSources {
  host: NodeJS.ProcessEnv;
  /** The values of `-e`. */
  named: readonly string[];
  agent: Agent | undefined;
  /** What confine itself sets, which only `-e` overrides. */
  fixed: Record<string, string>;
  /** The paths that the user opened, as typed and as resolved. A variable that names one is kept. */
  granted: readonly string[];
  /** More variables that name places, such as the agents' config folders. */
  places: readonly string[];
  source: string;
  folder: string;
}

export interface Variables {
  env: Record<string, string>;
  /** Why each was dropped, by name. */
  dropped: Map<string, string>;
}

/** Points each path in a value that leads into the source at the fork, so that the fork's code is what runs. */
export function movedInto(folder: string, source: string, value: string): string {
  const move = (part: string) => (isWithin(part, source) ? folder + part.slice(source.length) : part);
  return value.includes(source) ? value.split(":").map(move).join(":") : value;
}

function parseNamed(text: string, host: NodeJS.ProcessEnv): [string, string] {
  const [, name, value] = /^([^=\s]+)(?:=(.*))?$/s.exec(text) ?? [];
  if (!name) throw new UsageError("-e", "needs NAME or NAME=VALUE");
  const given = value ?? host[name];
  if (given === undefined) throw new UsageError(`-e ${name}`, "no such variable", `export it, or write ${name}=VALUE`);
  return [name, given];
}

export function chooseVariables(from: VariableSources): Variables {
  const env = new Map<string, string>();
  const dropped = new Map<string, string>();

  function reasonToDrop(name: string, value: string): string | undefined {
    if (from.granted.includes(value.replace(/^unix:(path=|\/\/)|\/$/g, ""))) return undefined;
    if (SERVICES.test(name.toUpperCase())) return "leads to a process of the host";
    if (PLACES.test(name.toUpperCase()) || from.places.includes(name)) return "names a place of the host";
    if (from.agent && ownsVariable(from.agent, name)) return undefined;
    return holdsCredential(name, value) ? "may hold a credential" : undefined;
  }

  for (const [name, given = ""] of Object.entries(from.host)) {
    const value =
      given.includes("@") && ADDRESSES.test(name) ? withoutCredentials(given).replace(/^[^\s/]*:[^\s/]*@/, "") : given;
    const reason = reasonToDrop(name, value);
    if (reason) dropped.set(name, reason);
    else env.set(name, movedInto(from.folder, from.source, value));
  }
  for (const [name, value] of [...Object.entries(from.fixed), ...from.named.map((e) => parseNamed(e, from.host))]) {
    env.set(name, value);
    dropped.delete(name);
  }
  return { env: Object.fromEntries(env), dropped };
}
