import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, shellWord, t } from "@paddock/cli";
import { isMac, pathKey, temporaryName, unless } from "@paddock/sys";
import { bridgePath, holdFolder, sweepFolders } from "./folders.ts";
import type { Bridge } from "./names.ts";
import type { Bridges } from "./options.ts";

// With either half of the clipboard, the other half's commands say that it is off.
const CLIPBOARD = ["wl-paste", "wl-copy", "xclip", "xsel", "pbpaste", "pbcopy"];

const COMMANDS: Partial<Record<Bridge, string[]>> = {
  open: ["xdg-open", "x-www-browser", "sensible-browser", ...(isMac ? ["open"] : [])],
  "clipboard-read": CLIPBOARD,
  "clipboard-write": CLIPBOARD,
  ssh: ["ssh", "paddock-connect"],
  view: ["paddock-view"],
};

/** ssh looks for its settings in the account's home, whatever HOME says. */
const SSH = `#!/bin/sh
set -f
IFS=:
for folder in $PATH; do
  [ -x "$folder/ssh" ] && ! [ "$folder/ssh" -ef "$0" ] && exec "$folder/ssh" -F "\${PADDOCK_SSH_CONFIG:-none}" "$@"
done
echo "ssh: command not found" >&2
exit 127
`;

/** The project's own settings for Node would slow the client or break it. */
const shimFor = (node: string, name: string): string => `#!/bin/sh
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
exec ${shellWord(node)} "\${0%/*}/client.cjs" ${name} "$@"
`;

export function shimsFor(bridges: ReadonlySet<Bridge>, node: string): Bridges["shims"] {
  const names = [...new Set([...bridges].flatMap((bridge) => COMMANDS[bridge] ?? []))].sort();
  const client = join(__dirname, "bridge-client.cjs");
  const { ino, ctimeMs } = statSync(client);
  return {
    key: pathKey(`${[ino, ctimeMs, node, ...names].join(" ")}/bin`),
    files: () =>
      new Map([
        ["client.cjs", readFileSync(client, "utf8")],
        ...names.map((name): [string, string] => [name, name === "ssh" ? SSH : shimFor(node, name)]),
      ]),
  };
}

function write(path: string, files: Map<string, string>): void {
  sweepFolders(bridgePath("shims"));
  const unfinished = bridgePath("shims", temporaryName());
  mkdirSync(unfinished, { recursive: true, mode: 0o700 });
  for (const [name, contents] of files) writeFileSync(join(unfinished, name), contents, { mode: 0o755, flush: true });
  unless(["ENOTEMPTY", "EEXIST"], () => renameSync(unfinished, path));
  rmSync(unfinished, { recursive: true, force: true });
}

/** Writes the shims on the host unless they are there. They stay for as long as `hold` is open. */
export function keepShims({ key, files }: Bridges["shims"]): { path: string; hold: number } {
  const path = bridgePath("shims", key);
  for (let tries = 0; tries < 3; tries++) {
    const hold = holdFolder(path);
    if (hold !== undefined) return { path, hold };
    write(path, files());
  }
  throw new Failure(path, t`is locked by another program`);
}
