import { closeSync, mkdirSync, mkdtempSync, realpathSync, rmdirSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MISSING, unless } from "@paddock/sys";
import { listenLazily } from "./channel/listen.ts";
import { CHANNEL_VARIABLE } from "./channel/messages.ts";
import { bridgePath, holdFolder, sweepFolders } from "./folders.ts";
import type { BridgeOptions, Bridges } from "./options.ts";
import type { Session } from "./session.ts";
import { keepShims, shimsFor } from "./shims.ts";
import { LONGEST_SOCKET_PATH } from "./socket-path.ts";

/** Adds one bridge's part to what the sandbox gets. */
export type Contribution = (session: Session, bridges: Bridges) => Promise<void> | void;

/** The bridges that other programs than the shims speak to. */
const CONTRIBUTIONS: Record<string, () => Promise<Contribution>> = {
  ssh: async () => (await import("./ssh/bridge.ts")).sshBridge,
  gh: async () => (await import("./gh/bridge.ts")).ghBridge,
  browser: async () => (await import("./browser/bridge.ts")).browserBridge,
};

/** A variable that the user has named keeps their value, but for these, to which the bridges only add. */
export const EXTENDED_VARIABLES = ["PATH", "GIT_CONFIG_COUNT"];

const SWEEP_AFTER_MS = 5000;
const ROOM_FOR_NAMES = "/XXXXXX/own-agent".length;

function makeRunFolder(): string {
  mkdirSync(bridgePath("runs"), { recursive: true, mode: 0o700 });
  const runs = realpathSync.native(bridgePath("runs"));
  const fits = Buffer.byteLength(runs) + ROOM_FOR_NAMES <= LONGEST_SOCKET_PATH;
  return mkdtempSync(fits ? `${runs}/` : `${realpathSync.native("/tmp")}/paddock-run-`);
}

/** Opens a run's channel, and starts what its bridges need. All else is loaded when the sandbox first asks for it. */
export async function startBridges(options: BridgeOptions): Promise<Bridges> {
  const { allowed, inside } = options;
  const shims = shimsFor(allowed.bridges, inside.node);
  const kept = inside.shims ? undefined : keepShims(shims);
  const shimFolder = inside.shims ?? realpathSync.native(kept?.path ?? "");
  const hostFolder = makeRunFolder();
  const holds = [kept?.hold, holdFolder(hostFolder)].filter((fd) => fd !== undefined);
  const folder = inside.folder ?? hostFolder;
  const channel = { host: join(hostFolder, "channel"), inside: join(folder, "channel") };
  // What a killed run left is cleared by a run that lasts, which has the time.
  const sweep = setTimeout(() => sweepFolders(bridgePath("runs")), SWEEP_AFTER_MS).unref();

  let session: Promise<Session> | undefined;
  const openSession = () =>
    (session ??= import("./session.ts").then(({ Session }) => new Session(options, hostFolder)));
  let stopListening = () => {};

  async function close(): Promise<void> {
    clearTimeout(sweep);
    stopListening();
    if (session) await (await session).close();
    unless(MISSING, () => unlinkSync(channel.host));
    if (session) rmSync(hostFolder, { recursive: true, force: true });
    else unless(MISSING, () => rmdirSync(hostFolder));
    holds.forEach(closeSync);
  }

  const variables: Record<string, string> = { [CHANNEL_VARIABLE]: channel.inside };
  if (inside.env.PATH !== undefined) variables.PATH = `${shimFolder}:${inside.env.PATH}`;
  if (allowed.bridges.has("open")) variables.BROWSER = join(shimFolder, "xdg-open");
  for (const [name, port] of allowed.services) {
    variables[`PADDOCK_SERVICE_${name.toUpperCase().replaceAll("-", "_")}`] = `127.0.0.1:${port}`;
  }
  const hostPorts = [...new Set(allowed.services.values())];
  const files = new Map<string, string>();
  const bridges = {
    variables,
    shimFolder,
    shims,
    folder,
    files,
    sockets: [channel],
    hostPorts,
    credentials: [],
    close,
  };
  try {
    stopListening = await listenLazily(channel.host, async (address) => {
      const [opened, { serveChannel }] = await Promise.all([openSession(), import("./channel/serve.ts")]);
      await serveChannel(opened, address);
    });
    for (const name of allowed.bridges) await (await CONTRIBUTIONS[name]?.())?.(await openSession(), bridges);
    if (!inside.folder) for (const [name, contents] of files) writeFileSync(join(folder, name), contents);
  } catch (error) {
    await close();
    throw error;
  }
  return bridges;
}
