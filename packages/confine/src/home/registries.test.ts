import { expect, test } from "vitest";
import { filterSettings } from "./registries.ts";

const npmrc = [
  "Registry = https://me:word@mirror.invalid/",
  "@my:registry=https://my.invalid/",
  "//my.invalid/:_authToken=word",
  "_auth=word",
  ' cafile="/ca.pem" ',
];

test.for([
  ["LF", npmrc.join("\n")],
  ["CRLF and a byte-order mark", `\ufeff${npmrc.join("\r\n")}\r\n`],
])("an .npmrc with %s keeps its registries and loses its tokens", ([, text]) => {
  expect(filterSettings(".npmrc", text)).toEqual({
    text: 'Registry = https://mirror.invalid/\n@my:registry=https://my.invalid/\ncafile="/ca.pem"\n',
    certificates: ["/ca.pem"],
  });
});

test("pip's lists go on over indented lines", () => {
  const text =
    "[global]\nextra-index-url =\n  https://word@a.invalid/\n  https://b.invalid/\nkeyring = x\n  word\n[other]\ncert = x";
  expect(filterSettings(".config/pip/pip.conf", text).text).toBe(
    "[global]\nextra-index-url =\n    https://a.invalid/\n    https://b.invalid/\n",
  );
});

test("cargo keeps its sources, and loses its tokens and its variables", () => {
  const text = '[registries.my]\nindex = "sparse+https://my.invalid/"\ntoken = "word"\n[env]\nindex = "word"\n';
  expect(filterSettings(".cargo/config.toml", text).text).toBe(
    '[registries.my]\nindex = "sparse+https://my.invalid/"\n',
  );
});
