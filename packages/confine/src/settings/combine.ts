import { shellWord } from "@paddock/cli";
import { parseHosts, wordsBeyond } from "@paddock/proxy";
import type { Net } from "../net-words.ts";
import type { Request } from "../request.ts";
import { type Layer, PATH_KEYS } from "./layer.ts";

/** The last layer's say on a setting that has one value. */
export const lastOf = <Key extends keyof Layer>(layers: readonly Layer[], key: Key): Layer[Key] | undefined =>
  layers.findLast((layer) => layer[key] !== undefined)?.[key];

export function isWithinNet(inner: Net, outer: Net): boolean {
  if (outer === "open" || inner === "open") return outer === "open";
  const hosts = (words: string[]) => parseHosts(words.filter((word) => word !== "agent"));
  return (outer.includes("agent") || !inner.includes("agent")) && wordsBeyond(hosts(inner), hosts(outer)).length === 0;
}

const showNet = (net: Net) => (net === "open" ? net : net.join(",") || "none");

/** What a project's file asks for beyond the user's own files, a line to a thing. */
export function widenings(project: Layer, users: readonly Layer[]): string[] {
  const lists = [...PATH_KEYS, "env", "port", "secret", "allow"] as const;
  const wishes = [
    ...lists.flatMap((key) => project[key].map((item) => `${key}: ${shellWord(item)}`)),
    ...(project.yolo ? ["yolo: true"] : []),
    ...(project.setup ? [`setup: ${project.setup}`] : []),
    ...Object.entries(project.hooks).map(([name, path]) => `hook ${name}: ${shellWord(path)}`),
  ];
  const { net } = project;
  // An approval outlasts a change of the user's own list, so it names the project's even where that narrows now.
  const namesNet = net && (wishes.length > 0 || !isWithinNet(net, lastOf(users, "net") ?? "open"));
  return namesNet ? [...wishes, `net: ${showNet(net)}`] : wishes;
}

/** The part of a project's file that needs no approval. */
export const narrowingPart = ({ path, net, yolo, lockdown }: Layer, users: readonly Layer[]): Layer => ({
  ...{ write: [], read: [], socket: [], env: [], port: [], secret: [], allow: [], hooks: {} },
  path,
  net: net && isWithinNet(net, lastOf(users, "net") ?? "open") ? net : undefined,
  yolo: yolo === false ? false : undefined,
  lockdown,
});

/** Lists add up. Of single values the last layer's counts, and the command line's over all. */
export function combine(request: Request, layers: readonly Layer[]): Request {
  const all = (key: (typeof PATH_KEYS)[number] | "env" | "port" | "secret" | "allow") => [
    ...new Set([...layers.flatMap((layer) => layer[key]), ...request.typed[key]]),
  ];
  const merged = <Key extends "secrets" | "bridges" | "hooks">(key: Key): NonNullable<Layer[Key]> =>
    Object.assign({}, ...layers.map((layer) => layer[key]));
  const guard = lastOf(layers, "guard");
  return {
    ...request,
    configs: layers.map(({ path }) => path),
    paths: { write: all("write"), read: all("read"), socket: all("socket") },
    variables: [...layers.flatMap((layer) => layer.env), ...request.typed.env],
    isYolo: request.isYolo || lastOf(layers, "yolo") === true,
    // No later file undoes it.
    isLockdown: request.isLockdown || layers.some((layer) => layer.lockdown),
    net: request.typed.net.length > 0 ? request.net : (lastOf(layers, "net") ?? "open"),
    ports: all("port"),
    secrets: all("secret"),
    secretSources: merged("secrets"),
    bridges: all("allow"),
    bridgeSettings: merged("bridges"),
    guard: request.typed["no-guard"] || !guard?.length ? undefined : guard,
    setup: (!request.typed["no-setup"] && lastOf(layers, "setup")) || undefined,
    hooks: merged("hooks"),
  };
}
