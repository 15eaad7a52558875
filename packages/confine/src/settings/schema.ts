import { bridgeSettingsSchema, hooksSchema } from "@paddock/bridges";
import { commaList, flag, listOf, named, section, text, word } from "@paddock/config";
import { secretNameSchema, secretSchema } from "@paddock/proxy";
import * as v from "valibot";

const maybe = v.optional;

/** `NAME: value` lines mean the same as a list of `NAME=value`, and `NAME:` the same as `NAME`. */
const variables = v.pipe(
  v.unknown(),
  v.transform((given) =>
    given?.constructor === Object
      ? Object.entries(given).map(([name, value]) =>
          value === null ? name : typeof value === "object" ? value : `${name}=${value}`,
        )
      : given,
  ),
  listOf(v.pipe(text, v.regex(/^[^=\s]+(=|$)/, "must be NAME or NAME=VALUE"))),
);

const options = {
  write: maybe(listOf(word), []),
  read: maybe(listOf(word), []),
  socket: maybe(listOf(word), []),
  env: maybe(variables, []),
  net: maybe(commaList(word)),
  port: maybe(commaList(word), []),
  secret: maybe(commaList(secretNameSchema), []),
  allow: maybe(commaList(word), []),
  yolo: maybe(flag),
  lockdown: maybe(flag),
  setup: maybe(v.pipe(text, v.trim())),
  hooks: maybe(hooksSchema, {}),
};

/** These name programs of the host and say where keys go, which is never a project's to say. */
const usersOnly = {
  secrets: maybe(named(secretNameSchema, secretSchema)),
  bridges: maybe(bridgeSettingsSchema),
  guard: maybe(listOf(text)),
};

const notHere = maybe(v.never("can stand only in your own config or a profile"));

export const usersSchema = section({ ...options, ...usersOnly });
export const projectSchema = section({ ...options, secrets: notHere, bridges: notHere, guard: notHere });

export type Settings = v.InferOutput<typeof usersSchema>;
