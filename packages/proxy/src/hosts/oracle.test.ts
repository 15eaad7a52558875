// Node's BlockList is C++ that shares nothing with ours.
import { BlockList, isIP } from "node:net";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mutated, unlessRefused } from "../../../../test/fixtures/generated.ts";
import { rounds } from "../../../../test/fixtures/rounds.ts";
import { parseUpstream } from "../upstream.ts";
import { isAddress, kindOf } from "./address.ts";
import { ruleFor } from "./match.ts";
import { parseHosts } from "./parse.ts";
import { bracketed, canonicalHost, parseAuthority } from "./target.ts";

const MANY = { numRuns: rounds(500) };
const familyOf = (address) => `ipv${isIP(address)}`;
const some = (values, length) => fc.array(fc.constantFrom(...values), { minLength: length, maxLength: length });

// Few values, at the edges of blocks, so that a rule and a target often meet.
const four = some([0, 1, 10, 16, 31, 32, 64, 100, 127, 128, 168, 169, 172, 192, 224, 254, 255], 4).map((parts) =>
  parts.join("."),
);
const six = some(["0", "0", "1", "7fff", "fc00", "fe80", "febf", "ff02"], 8).map((parts) => parts.join(":"));
const name = fc
  .array(fc.constantFrom("a", "b", "ab"), { minLength: 1, maxLength: 3 })
  .map((parts) => `${parts.join(".")}.test`);
const port = fc.constantFrom(1, 2, 80, 443, 65535);

function inBlock(address, first, prefix): boolean {
  const list = new BlockList();
  list.addSubnet(first, prefix, familyOf(first));
  return isIP(address) === isIP(first) && list.check(address, familyOf(address));
}

const block = (address, width) =>
  fc.tuple(address, fc.oneof(fc.nat(8), fc.nat(width))).map(([first, prefix]) => ({
    text: `${bracketed(first)}/${prefix}`,
    names: (host) => inBlock(host, first, prefix),
  }));
const pattern = fc.oneof(
  block(four, 32),
  block(six, 128),
  name.map((text) => ({ text, names: (host) => host === text })),
  name.map((text) => ({
    text: `*.${text}`,
    names: (host) => RegExp(`^.+[.]${text.replaceAll(".", "[.]")}$`).test(host),
  })),
);
const word = fc.tuple(pattern, fc.option(fc.tuple(port, port))).map(([{ text, names }, ends]) => {
  const [first, last] = ends?.sort((a, b) => a - b) ?? [1, 65535];
  return {
    text: ends ? `${text}:${first}-${last}` : text,
    allows: (host, at) => names(host) && at >= first && at <= last,
  };
});

/** The ways in which a client may write a host. */
function spellingsOf(host): string[] {
  if (isIP(host) !== 4)
    return [bracketed(host), bracketed(host).toUpperCase(), isIP(host) ? `[${host}%lo]` : `${host}.`];
  const bytes = Buffer.from(host.split("."));
  const octal = [...bytes].map((byte) => `0${byte.toString(8)}`).join(".");
  return [host, octal, `${bytes.readUInt32BE()}`, `0x${bytes.toString("hex")}`, `[::ffff:${host}]`];
}

test("a list allows what its words say and no more, however the target is spelt", () => {
  const list = fc.tuple(fc.array(word, { maxLength: 6 }), fc.constantFrom(",", " ", " ,\r\n"));
  fc.assert(
    fc.property(list, fc.oneof(four, six, name), port, ([words, gap], host, at) => {
      const rules = parseHosts(words.map(({ text }) => text).join(gap));
      const expected = words.some(({ allows }) => allows(host, at));
      for (const typed of spellingsOf(host)) expect(!!ruleFor(rules, parseAuthority(`${typed}:${at}`))).toBe(expected);
    }),
    MANY,
  );
});

test("no address in a block that the manual closes counts as public", () => {
  const closed =
    `127.0.0.0/8 0.0.0.0/8 169.254.0.0/16 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 192.0.0.0/24
    224.0.0.0/3 ::/96 fe80::/10 fc00::/6`.split(/\s+/);
  fc.assert(
    fc.property(fc.oneof(four, six), (host) => {
      const isClosed = closed.some((range) => inBlock(host, range.split("/")[0], Number(range.split("/")[1])));
      const carried = isIP(host) === 4 ? [`64:ff9b::${host}`] : [];
      for (const typed of [...spellingsOf(host), ...carried])
        expect(kindOf(canonicalHost(typed)) !== "public").toBe(isClosed);
    }),
    MANY,
  );
});

const damaged = (valid) => mutated(valid, [..."[]:/*.-%@0x", "::", "999", "://"]).map(String);

test("what a damaged host is taken for is an address exactly if the system would think so", () => {
  fc.assert(
    fc.property(damaged(fc.oneof(four, six, name)), (typed) => {
      const host = canonicalHost(typed);
      if (host) expect([isAddress(host), canonicalHost(host)]).toEqual([isIP(host) > 0, host]);
    }),
    MANY,
  );
});

test("a damaged list or proxy URL gives usable ports, or a message", () => {
  const isPort = (number) => Number.isInteger(number) && number > 0 && number < 65536;
  const url = fc
    .tuple(fc.constantFrom("", "http://", "socks5://me:p%40@"), name)
    .map((parts) => `${parts.join("")}:80`);
  fc.assert(
    fc.property(damaged(word.map(({ text }) => text)), damaged(url), (list, proxy) => {
      const ports = unlessRefused(() => parseHosts(list))?.flatMap((rule) => rule.ports) ?? [];
      return [...ports, unlessRefused(() => parseUpstream(proxy, "proxy"))?.port ?? 1].every(isPort);
    }),
    MANY,
  );
});
