// The command lines that start the stage.
import { join } from "node:path";
import { koffi } from "@paddock/sys";
import type { Mount, Tree } from "../plan/mounts.ts";

const NAME = "sandbox-stage";
const INSIDE = "/dev/.confine";

export const bareStage = (): string[] => [process.execPath, join(__dirname, `${NAME}.cjs`)];

export const inNamespaces = (bwrap: string, hasOwnNetwork: boolean): string[] => [
  ...[bwrap, "--unshare-user", "--unshare-pid", "--unshare-ipc", ...(hasOwnNetwork ? ["--unshare-net"] : [])],
  ...["--die-with-parent", "--as-pid-1", "--chdir", "/", "--cap-drop", "ALL"],
];

/** What follows this sees the host's tree, and has the capabilities to build another. */
export const ableToMount = (bwrap: string, hasOwnNetwork: boolean): string[] => [
  ...inNamespaces(bwrap, hasOwnNetwork),
  ...["--cap-add", "CAP_SYS_ADMIN", "--cap-add", "CAP_DAC_OVERRIDE", "--dev-bind", "/", "/", "--proc", "/proc", "--"],
];

/** It holds nothing of the policy, so it can run before there is one. */
export const stageBeforeMounts = (bwrap: string, hasOwnNetwork: boolean): string[] => [
  ...ableToMount(bwrap, hasOwnNetwork),
  ...bareStage(),
];

/** Opens a path, for bwrap to mount that very file. Without this, the arguments name it, for people to read. */
type Pin = (path: string) => number;

function optionsFor(mount: Mount, pin?: Pin): string[] {
  if (mount.kind === "link") return ["--symlink", mount.target];
  if (mount.kind === "empty") return ["--perms", mount.mode, "--tmpfs"];
  if (!("from" in mount)) return [`--${mount.kind}`];
  if (mount.kind === "devices") return ["--dev-bind", mount.from];
  const option = mount.kind === "read" ? "--ro-bind" : "--bind";
  return pin && mount.from === mount.path ? [`${option}-fd`, String(pin(mount.from))] : [option, mount.from];
}

/** bwrap builds the tree, and only then starts the stage. */
export function stageInMounts(bwrap: string, hasOwnNetwork: boolean, { mounts, sealed }: Tree, pin?: Pin): string[] {
  const files = [`${NAME}.cjs`, `${NAME}.chunks`].map((name) => [join(__dirname, name), name]);
  const addon = [(koffi() as unknown as { path: string }).path, "koffi.node"];
  return [
    ...inNamespaces(bwrap, hasOwnNetwork),
    // The stage needs this to seal the devices, and gives it up before the command starts.
    ...(process.geteuid?.() === 0 ? ["--cap-add", "CAP_SYS_ADMIN"] : []),
    ...mounts.flatMap((mount) => [...optionsFor(mount, pin), mount.path]),
    ...sealed.flatMap((path) => ["--remount-ro", path]),
    ...[...files, addon].flatMap(([path = "", name]) => ["--ro-bind", path, `${INSIDE}/${name}`]),
    ...["--", process.execPath, `${INSIDE}/${NAME}.cjs`],
  ];
}
