import { connect } from "node:net";
import { Failure, t, toFailure } from "@paddock/cli";
import { chooseDialog } from "./approval/dialog.ts";
import { findChromium } from "./browser/chromium.ts";
import { findClipboard } from "./clipboard/host-clipboard.ts";
import { hostOf, readToken } from "./gh/token.ts";
import type { Allowed } from "./names.ts";
import { openerOf } from "./open/host-browser.ts";
import type { Desk } from "./options.ts";
import { outputOf } from "./programs.ts";
import { chosenKeys, fingerprintOf } from "./ssh/keys.ts";
import { Upstream } from "./ssh/upstream.ts";
import { viewerOf } from "./view/bridge.ts";

export interface BridgeCheck {
  name: string;
  /** "absent" is what does not work here and was not asked for. */
  verdict: "ok" | "absent" | "FAILED";
  /** What was found, or what to do. It holds no secret. */
  detail: string;
}

const PATIENCE_MS = 5000;

function found(what: string | undefined, otherwise: string): string {
  if (!what) throw new Failure("", otherwise);
  return what;
}

function checkDialog(desk: Desk): string {
  const dialog = chooseDialog(desk);
  return dialog
    ? t`by ${dialog}, or through \`confine --approve\``
    : t`through \`confine --approve\`; there is no dialog`;
}

async function checkSsh(desk: Desk): Promise<string> {
  const chosen = chosenKeys(desk);
  const agent = process.env.SSH_AUTH_SOCK ? new Upstream(process.env.SSH_AUTH_SOCK) : undefined;
  const timer = setTimeout(() => agent?.close(), PATIENCE_MS);
  const held = (await agent?.keys())?.map(({ blob }) => fingerprintOf(blob)) ?? [];
  clearTimeout(timer);
  agent?.close();
  for (const { fingerprint, privateFile } of chosen ?? []) {
    if (held.includes(fingerprint)) continue;
    const opens = privateFile && (await outputOf(desk, ["ssh-keygen", "-y", "-P", "", "-f", privateFile]));
    if (!opens) throw new Failure(privateFile ?? fingerprint, t`is not in your ssh-agent: add it with ssh-add`);
  }
  const usable = chosen?.map(({ fingerprint }) => fingerprint) ?? held;
  return found(
    [...new Set(usable)].join(" "),
    t`no key: add one to your ssh-agent, or name files under bridges.ssh.keys`,
  );
}

function checkService(port: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const socket = connect(port, "127.0.0.1", () => resolve(`127.0.0.1:${port}`));
    socket
      .on("connect", () => socket.destroy())
      .on("error", () => reject(new Failure("", t`nothing listens on 127.0.0.1:${port}`)));
  });
}

/** Whether the host has what each bridge needs. It asks the user nothing, and contacts no server but the host's own. */
export function checkBridges(desk: Desk, allowed: Allowed): Promise<BridgeCheck[]> {
  const { settings } = desk;
  const checks: [string, () => string | Promise<string>][] = [
    ["approvals", () => checkDialog(desk)],
    [
      "open",
      () => found(openerOf(desk)?.[0], t`needs a desktop and xdg-utils, or else BROWSER or bridges.open.program`),
    ],
    ["clipboard", () => found(findClipboard(desk)?.program, t`needs a desktop, and wl-clipboard or xclip`)],
    ["ssh", () => checkSsh(desk)],
    ["gh", () => readToken(desk).then(() => t`the host has a token for ${hostOf(desk)}`)],
    ["browser", () => found(findChromium(desk, settings?.browser?.program)?.[0], t`the host has no Chromium`)],
    ["view", () => Object.values(viewerOf(desk, false))[0]?.[0] ?? ""],
    ...Object.entries(settings?.services ?? {}).map(([name, port]): (typeof checks)[number] => [
      name,
      () => checkService(port),
    ]),
  ];
  // Nobody asked for `open`: it is on by default, on a server too.
  const asked = [...[...allowed.bridges].map((name) => name.replace(/-.*/, "")), ...allowed.services.keys()].filter(
    (name) => name !== "open",
  );
  return Promise.all(
    checks.map(async ([name, check]): Promise<BridgeCheck> => {
      try {
        return { name, verdict: "ok", detail: await check() };
      } catch (error) {
        const { message, nextStep } = toFailure(error);
        return {
          name,
          verdict: asked.includes(name) ? "FAILED" : "absent",
          detail: nextStep ? `${message}; ${nextStep}` : message,
        };
      }
    }),
  );
}
