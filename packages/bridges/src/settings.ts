import { t, toDuration } from "@paddock/cli";
import { commaList, flag, listOf, named, oneOf, section, text, wholeNumber, word } from "@paddock/config";
import { hostWordSchema, parseAuthority } from "@paddock/proxy";
import * as v from "valibot";
import { BRIDGE_NAMES, DIALOGS } from "./names.ts";

const DAY = 86_400_000;

const duration = (least: number) =>
  v.pipe(
    word,
    v.transform((given) => (given === "0" ? 0 : (toDuration(given) ?? -1))),
    v.check(
      (milliseconds) => milliseconds >= least && milliseconds <= DAY,
      () => t`must be a length of time up to a day, such as 30s or 10m`,
    ),
  );

const serviceName = v.pipe(
  v.string(),
  v.toLowerCase(),
  v.regex(/^[a-z][a-z\d-]{0,39}$/, () => t`must be a letter, then letters, digits and dashes`),
  v.check(
    (name) => !(BRIDGE_NAMES as readonly string[]).includes(name),
    () => t`is the name of a bridge`,
  ),
);

const server = v.pipe(
  word,
  v.toLowerCase(),
  v.check(
    (given) => parseAuthority(given, 443) !== undefined,
    () => t`must be a host name, such as github.com`,
  ),
);

const maybe = v.optional;
const program = maybe(listOf(text));

/** The `bridges:` section of a config. Its result is plain JSON, with times in milliseconds. */
export const bridgeSettingsSchema = section({
  ask: maybe(
    section({ dialog: maybe(oneOf([...DIALOGS, "none"])), wait: maybe(duration(1)), hold: maybe(duration(0)) }),
  ),
  open: maybe(section({ enabled: maybe(flag), domains: maybe(commaList(hostWordSchema)), program })),
  clipboard: maybe(section({ ask_to_read: maybe(flag), ask_to_write: maybe(flag) })),
  ssh: maybe(section({ keys: maybe(listOf(word)), signing_key: maybe(word), ask: maybe(flag) })),
  gh: maybe(section({ host: maybe(server) })),
  browser: maybe(section({ program })),
  view: maybe(section({ program, ask: maybe(flag) })),
  services: maybe(named(serviceName, wholeNumber(1, 65535))),
});

export type BridgeSettings = v.InferOutput<typeof bridgeSettingsSchema>;
