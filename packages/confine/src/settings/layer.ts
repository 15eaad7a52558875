import { existsSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { type BridgeSettings, readAllowed } from "@paddock/bridges";
import { toFailure } from "@paddock/cli";
import type { Checked, KeyPath } from "@paddock/config";
import { hostWords, parseHosts } from "@paddock/proxy";
import { absolute, type Host } from "../host.ts";
import { type Net, netOf } from "../net-words.ts";
import { parsePorts } from "../network/ports.ts";
import type { Settings } from "./schema.ts";

/** One config file, checked, with its paths absolute. */
export interface Layer extends Omit<Settings, "net"> {
  path: string;
  net: Net | undefined;
}

export const PATH_KEYS = ["write", "read", "socket"] as const;

/** `project` is where relative paths start. A file that serves every project has none. */
export function layerOf(file: Checked<Settings>, host: Host, known?: BridgeSettings, project?: string): Layer {
  const { value, path, mistake } = file;
  function at<T>(keys: KeyPath, read: () => T): T {
    try {
      return read();
    } catch (error) {
      const { message, nextStep } = toFailure(error);
      throw mistake(keys, message.replace(/^--\w+ /, ""), nextStep);
    }
  }
  const each = (key: "net" | "port" | "allow", check: (word: string) => unknown) =>
    value[key]?.forEach((word, index) => void at([key, index], () => check(word)));
  const from = (cwd: string, typed: string) => resolve(absolute({ ...host, cwd }, typed));

  each("net", (list) => parseHosts(hostWords(list).filter((word) => !/^(open|none|agent)$/i.test(word))));
  each("port", (word) => parsePorts([word]));
  each("allow", (word) => readAllowed([word], { ...known, ...value.bridges }));
  const layer: Layer = { ...value, path, net: value.net && at(["net"], () => netOf(value.net ?? [])) };
  for (const key of PATH_KEYS) {
    layer[key] = value[key].map((typed, index) => {
      if (project) return from(project, typed);
      if (!isAbsolute(typed) && !/^~(\/|$)/.test(typed)) throw mistake([key, index], "must start with / or ~/");
      // A socket comes and goes with its server.
      if (key !== "socket" && !existsSync(from("/", typed))) throw mistake([key, index], `${typed} does not exist`);
      return from("/", typed);
    });
  }
  layer.hooks = Object.fromEntries(
    Object.entries(value.hooks).map(([name, typed]) => [name, from(dirname(path), typed)]),
  );
  return layer;
}

/** A layer less the sockets and variables that are not there now. An approval has to cover those too. */
export const presentPart = (layer: Layer, host: Host): Layer => ({
  ...layer,
  socket: layer.socket.filter((socket) => existsSync(socket)),
  env: layer.env.filter((entry) => entry.includes("=") || host.env[entry] !== undefined),
});
