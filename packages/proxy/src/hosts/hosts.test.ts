import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rounds } from "../../../../test/fixtures/rounds.ts";
import { kindOf } from "./address.ts";
import { obstacleAt, ruleFor, wordsBeyond, wordThatAllows } from "./match.ts";
import { parseHosts, parseTarget } from "./parse.ts";
import { HOST_SETS } from "./sets.ts";
import { canonicalHost, parseAuthority, showTarget } from "./target.ts";

const allows = (list, target) => ruleFor(parseHosts(list), parseTarget(target)) !== undefined;

const anyHost = fc.oneof(fc.domain(), fc.ipV4(), fc.ipV4Extended(), fc.ipV6()).map(canonicalHost).filter(Boolean);
const anyTarget = fc.record({ host: anyHost, port: fc.oneof(fc.constant(443), fc.integer({ min: 1, max: 65535 })) });

describe("a host's spelling", () => {
  test.for([
    ["EXAMPLE.com.", "example.com"],
    ["bücher.example", "xn--bcher-kva.example"],
    ["ｅxample。com", "example.com"],
    ["0x7f.1", "127.0.0.1"],
    ["2130706433", "127.0.0.1"],
    ["0177.0.0.01.", "127.0.0.1"],
    ["[::FFFF:127.0.0.1]", "127.0.0.1"],
    ["0:0:0:0:0:ffff:a00:1", "10.0.0.1"],
    ["[FE80:0::0001%eth0]", "fe80::1"],
  ])("%s is %s", ([typed, host]) => expect(canonicalHost(typed)).toBe(host));

  test.for([
    "",
    ".",
    "a..b",
    "a.com..",
    "a.com\0.b.com",
    "a.com\t",
    "a@b.com",
    "a.com/b",
    "a%2ecom",
    "1.2.3.256",
    "a.1",
    "[a.com]",
    "::1]",
    "*.a.com",
    "1.2.3.4..",
  ])("%j is no host", (typed) => expect(canonicalHost(typed)).toBeUndefined());

  test("is settled after one round, and survives being shown", () => {
    const text = fc.oneof(
      anyHost,
      fc.string({ unit: fc.constantFrom(..."01xf.:[]%A-ß") }),
      fc.string({ unit: "binary" }),
    );
    fc.assert(
      fc.property(text, (typed) => {
        const host = canonicalHost(typed);
        if (host) expect(parseAuthority(showTarget({ host, port: 1 }))).toEqual({ host, port: 1 });
      }),
      { numRuns: rounds(2000) },
    );
  });
});

describe("a host list", () => {
  test.for([
    ["example.com", "Example.COM.:22", "www.example.com"],
    ["*.example.com", "a.b.example.com", "example.com"],
    ["*.example.com", "a.example.com", "badexample.com"],
    ["example.com:443", "https://example.com/x", "http://example.com/x"],
    ["example.com:8000-8100", "example.com:8100", "example.com:8101"],
    ["*:443", "example.com", "192.0.2.1"],
    ["10.1.0.0/16:5432", "10.1.255.255:5432", "10.2.0.0:5432"],
    ["[2001:db8::]/32:80", "[2001:db8:1::]:80", "[2001:db9::]:80"],
    ["[2001:db8::/32]:80", "[2001:db8:1::]:80", "[2001:db8::]:81"],
    ["::/0", "[::1]", "[::ffff:127.0.0.1]"],
    ["::ffff:10.0.0.0/104", "10.9.9.9", "11.0.0.0"],
    ["localhost:3000", "[::1]:3000", "127.0.0.2:3000"],
    ["nas.", "nas", "nas.example.com"],
    ["\uFEFF NPM ,\r\npypi,", "registry.npmjs.org", "github.com"],
  ])("%j allows %s and not %s", ([list, yes, no]) =>
    expect([allows(list, yes), allows(list, no)]).toEqual([true, false]),
  );

  test.for([
    ["https://example.com/x", "takes no URLs"],
    ["example.com/x", "takes no paths"],
    ["https://me:hidden@example.com", "...@example.com: a host list takes no logins"],
    ["nmp", "no set of hosts"],
    ["constructor", "no set of hosts"],
    ["api.*.com", "wildcard"],
    ["*example.com", "wildcard"],
    [".example.com", "wildcard"],
    ["example.com:0", "a port is"],
    ["example.com:90-80", "a port is"],
    ["10.0.0.0/33", "not a range"],
    ["010.0.0.1", "could be taken for 8.0.0.1"],
    ["8080", "four decimal numbers"],
    ["a!b.com", "not a host name"],
  ])("refuses %s", ([word, problem]) => expect(() => parseHosts(word)).toThrow(problem));

  test("names the word that allows a target", () => {
    expect(ruleFor(parseHosts(Object.keys(HOST_SETS)), parseTarget("api.github.com")).word).toBe("github");
    expect(wordThatAllows(parseTarget("pypi.org"))).toBe("pypi");
    fc.assert(fc.property(anyTarget, (target) => ruleFor(parseHosts(wordThatAllows(target)), target) !== undefined));
  });

  test("lies within another only if it allows nothing more", () => {
    const hosts = ["a.com", "b.a.com", "c.b.a.com", "10.0.0.1", "10.0.1.1", "[::1]"];
    const patterns = fc.constantFrom(
      ...hosts,
      "*",
      "*.com",
      "*.a.com",
      "*.b.a.com",
      "10.0.0.0/24",
      "10.0.0.0/8",
      "[::/0]",
    );
    const word = fc.tuple(patterns, fc.constantFrom("", ":1", ":2", ":1-2", ":2-3")).map((parts) => parts.join(""));
    const list = fc.array(word, { maxLength: 5 });
    const others = ["x.org", "x.com", "x.a.com", "x.b.a.com", "10.0.0.9", "10.9.9.9", "[::9]"];
    const targets = [...hosts, ...others].flatMap((host) => [1, 2, 3, 4].map((port) => parseTarget(`${host}:${port}`)));
    fc.assert(
      fc.property(list.map(parseHosts), list.map(parseHosts), (inner, outer) => {
        const widens = targets.some((target) => ruleFor(inner, target) && !ruleFor(outer, target));
        expect(wordsBeyond(inner, outer).length > 0).toBe(widens);
      }),
      { numRuns: rounds(1000) },
    );
  });
});

describe("an address", () => {
  test.for(
    Object.entries({
      loopback: "127.9.9.9 0.0.0.0 :: ::1 ::ffff:7f00:1 64:ff9b::7f00:1",
      "link-local": "169.254.169.254 fe80::1 febf::1 fd00:ec2::254 100.100.100.200 2002:a9fe:1::",
      private:
        "10.0.0.0 172.31.255.255 192.168.1.1 100.64.0.1 224.0.0.1 255.255.255.255 fd12::1 fec0::1 ff02::1 ::a00:1",
      public: "172.32.0.0 172.15.255.255 192.0.2.1 198.18.0.1 2001:db8::1 64:ff9b::c000:201",
    }),
  )("is known as %s", ([kind, addresses]) => {
    for (const address of addresses.split(" "))
      expect([address, kindOf(canonicalHost(address))]).toEqual([address, kind]);
  });

  test("that is not public stops a name, unless it is listed with that port", () => {
    const at = (reach, host, port = 443) => obstacleAt(reach, { host, port }, new Set(["192.0.2.7", "10.0.0.7"]));
    const hosts = ["192.0.2.1", "192.0.2.7", "10.0.0.1", "10.0.0.7", "127.0.0.1", "169.254.0.1"];
    const each = (reach) => hosts.map((host) => at(reach, host) ?? "-").join(" ");
    expect(each(parseHosts("*"))).toBe("- own private own loopback link-local");
    expect(each(parseHosts("10.0.0.0/8:443, 127.0.0.1:80"))).toBe("- own - - loopback link-local");
    expect(each({ beyondHost: true })).toBe("- own - own loopback link-local");
    expect(each({ beyondHost: true, plus: parseHosts("localhost:443") })).toBe("- own - own - link-local");
    expect(each("everything")).toBe("- - - - - -");
  });
});
