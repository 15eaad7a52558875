// The kinds of value that vmctl's config has beyond those of every config.

import { t } from "@paddock/cli";
import { accepting, oneOf, section, text, word } from "@paddock/config";
import { NAME, nameRule } from "@paddock/machines";
import * as v from "valibot";
import type { Address, HttpProxy } from "./types.ts";

/** A word that `read` turns into a value, or refuses with undefined. */
const readBy = <T>(read: (given: string) => T | undefined, message: () => string) =>
  v.pipe(
    word,
    v.check((given) => read(given) !== undefined, message),
    v.transform((given) => read(given) as T),
  );

const [SMALLEST, LARGEST] = [2 ** 26, 2 ** 46];

/** In bytes. Every unit is a power of 1024, as it is to Multipass and QEMU. */
export function toSize(given: string): number | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) *(?:([kmgt])i?)?b?$/.exec(given.toLowerCase()) ?? [];
  const bytes = Math.round(Number(amount) * 1024 ** (unit ? "kmgt".indexOf(unit) + 1 : 0));
  return bytes >= SMALLEST && bytes <= LARGEST ? bytes : undefined;
}

export const size = readBy(toSize, () => `${t`must be a size from 64M to 64T`}\n${t`write it like 4G or 4096M`}`);

export const amountOf = (least: number, most: number) =>
  readBy(
    (given) => (/^\d+(\.\d+)?$/.test(given) && +given >= least && +given <= most ? +given : undefined),
    () => t`must be a number from ${least} to ${most}`,
  );

export function toAddress(given: string): Address | undefined {
  const [, name, six, digits] = /^(?:(?:(\w[\w.-]*)|\[([\da-f:.]+)\]):)?(\d{1,5})$/i.exec(given) ?? [];
  const port = Number(digits);
  return port >= 1 && port <= 65535 ? { host: (name ?? six ?? "127.0.0.1").toLowerCase(), port } : undefined;
}

export const address = readBy(toAddress, () => `${t`is not an address`}\n${t`write it like 127.0.0.1:8080`}`);

/** A proxy's URL, with its scheme in lower case. */
export function toProxyUrl(given: string): string | undefined {
  const [, scheme, rest] = /^(https?|socks4a?|socks5h?):\/\/([^\s/]+)\/?$/i.exec(given) ?? [];
  const url = `${scheme?.toLowerCase()}://${rest}`;
  return scheme && URL.canParse(url) ? url : undefined;
}

const proxyUrl = readBy(toProxyUrl, () => `${t`is not a proxy's URL`}\n${t`write it like socks5://127.0.0.1:1080`}`);

const isBlank = (given: unknown): boolean => typeof given === "string" && !given.trim();

const blank = v.pipe(
  v.string(),
  v.transform(() => null),
);

/** The empty text says that there is none. */
export const proxyOrNone = v.pipe(
  v.lazy((given) => (isBlank(given) ? blank : proxyUrl)),
  accepting(v.string()),
);

const proxySection = v.pipe(
  section({ url: v.optional(proxyUrl), upstream: v.optional(proxyUrl), listen: v.optional(address) }),
  v.check(
    ({ url, upstream, listen }) => (url ? !upstream && !listen : Boolean(upstream || !listen)),
    () => t`must have either url, or upstream and perhaps listen`,
  ),
  v.transform(({ url, upstream, listen }): HttpProxy | null =>
    url ? { url } : upstream ? { upstream, listen } : null,
  ),
);

const upstreamAlone = v.pipe(
  proxyUrl,
  v.transform((upstream): HttpProxy => ({ upstream, listen: undefined })),
);

export const httpProxy = v.pipe(
  v.lazy((given) => {
    if (typeof given === "object") return proxySection;
    return isBlank(given) ? blank : upstreamAlone;
  }),
  accepting(v.string(), proxySection),
);

export const forwardRule = v.pipe(
  section({ type: oneOf(["local", "remote", "socks5"]), "host-addr": v.optional(address), "vm-addr": address }),
  v.forward(
    v.check(
      (rule) => rule.type === "socks5" || rule["host-addr"] !== undefined,
      () => t`is missing`,
    ),
    ["host-addr"],
  ),
  v.transform(({ type, "host-addr": hostAddr, "vm-addr": vmAddr }) =>
    type === "socks5" ? { type, vmAddr } : { type, hostAddr: hostAddr as Address, vmAddr },
  ),
);

/** A section in which a key is not left without a value, since its default would allow more than was meant. */
export const withValueFor = <Schema extends v.GenericSchema>(key: string, schema: Schema) =>
  v.pipe(
    v.any(),
    v.forward<Record<string, unknown>, v.CheckIssue<Record<string, unknown>>, [string]>(
      v.check(
        (given) => given?.[key] !== null,
        () => `${t`has no value`}\n${t`give it one, or remove the key`}`,
      ),
      [key],
    ),
    schema,
  );

export const name = v.pipe(
  v.string(),
  v.regex(NAME, () => `${t`not a usable name`}\n${nameRule()}`),
);

export const variableName = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z_]\w*$/, () => t`not the name of a variable`),
);

export const variableValue = v.nullish(text, "");

export const path = v.pipe(
  word,
  v.regex(/^\P{Cc}*$/u, () => t`holds a control character`),
  v.regex(/^(?!~[^/])/, () => t`only ~ and ~/ stand for a home folder here`),
);

export const innerFolder = v.pipe(
  path,
  v.transform((given) => given.replace(/^(\.\/)+|\/+$/g, "")),
  v.check(
    (given) => given.split("/").every((part) => !["", ".", ".."].includes(part)),
    () => t`must be a folder inside the mount, such as node_modules`,
  ),
);
