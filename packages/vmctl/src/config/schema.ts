import { bridgeSettingsSchema, hooksSchema } from "@paddock/bridges";
import { t } from "@paddock/cli";
import { accepting, commaList, flag, listOf, named, oneOf, section, text, wholeNumber, word } from "@paddock/config";
import { hostWordSchema } from "@paddock/proxy";
import * as v from "valibot";
import { installEntry } from "../provision/entries.ts";
import * as value from "./values.ts";

const port = wholeNumber(1, 65535);
const lowerWord = v.pipe(word, v.toLowerCase());
const names = commaList(word);
const proxies = { proxychains: v.optional(value.proxyOrNone), http_proxy: v.optional(value.httpProxy) };

const hostHelp = {
  allow: v.optional(names, []),
  bridges: v.optional(bridgeSettingsSchema, {}),
  hooks: v.optional(hooksSchema, {}),
  guard: v.optional(listOf(text)),
};

const global = section({
  ssh_keys_folder: v.optional(value.path),
  systemd_env_folder: v.optional(value.path),
  portforward_config_check_interval_sec: v.optional(value.amountOf(0.1, 86_400), 10),
  http_proxy_port_pool: v.optional(
    v.pipe(
      section({ start: v.optional(port, 48000), end: v.optional(port, 49000) }),
      v.check(
        ({ start, end }) => start <= end,
        () => t`its start is past its end`,
      ),
    ),
    {},
  ),
});

const netWord = v.pipe(
  v.lazy((given) => (/^\s*(open|none|agent)\s*$/i.test(String(given)) ? lowerWord : hostWordSchema)),
  accepting({ type: "string" }),
);

const net = v.pipe(
  commaList(netWord),
  v.check(
    (words) => words.length === 1 || !(words.includes("open") || words.includes("none")),
    () => t`open and none each stand alone`,
  ),
);

const vm = section({
  driver: v.optional(oneOf(["qemu", "multipass", "podman"])),
  image: v.optional(word),
  cpu: v.optional(wholeNumber(1, 1024), 2),
  ram: v.optional(value.size, "4G"),
  disk: v.optional(value.size, "20G"),
  net: v.optional(net, "open"),
  allowed_agents: v.optional(names),
  ...proxies,
  "cloud-init": v.optional(named(v.string(), v.unknown()), {}),
  "port-forwarding": v.optional(listOf(value.forwardRule), []),
  install: v.optional(commaList(v.pipe(installEntry, accepting({ type: ["string", "object"] }))), []),
});

const mount = section({
  source: value.path,
  target: v.optional(value.path),
  vm: v.optional(word),
  backup: v.optional(value.path),
  interval: v.optional(value.amountOf(0.01, 525_600), 5),
  max_backups: v.optional(wholeNumber(1, 1_000_000), 100),
  backup_clean_method: v.optional(oneOf(["tail", "thin"]), "tail"),
  allowed_agents: v.optional(names),
  read_only: v.optional(flag, false),
  optional: v.optional(flag, false),
  create: v.optional(flag, false),
  guest_local: v.optional(commaList(value.innerFolder), []),
});

const agent = section({
  type: v.optional(lowerWord),
  env: v.optional(named(value.variableName, value.variableValue), {}),
  "default-args": v.optional(listOf(text), []),
  vm: v.optional(commaList(word), []),
  vms: v.optional(names, []),
  ...proxies,
  ...hostHelp,
});

const MOST_MOUNTS = 1000;

export const configSchema = section({
  global: v.optional(global, {}),
  vms: v.optional(named(value.name, value.withValueFor("net", vm)), {}),
  mounts: v.optional(
    v.pipe(
      listOf(value.withValueFor("read_only", mount)),
      v.maxLength(MOST_MOUNTS, () => t`holds more than ${MOST_MOUNTS} mounts`),
    ),
    [],
  ),
  agents: v.optional(named(value.name, agent), {}),
  ...hostHelp,
});

/** The file's contents with their defaults, before paths and names are resolved. */
export type Written = v.InferOutput<typeof configSchema>;

/** One entry of `mounts`, in the file's own words. */
export type MountEntry = { source: string; vm?: string } & {
  [Key in keyof Written["mounts"][number]]?: Written["mounts"][number][Key] | string;
};
