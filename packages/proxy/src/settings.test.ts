import fc from "fast-check";
import { expect, test } from "vitest";
import { parseHosts, parseTarget } from "./hosts/parse.ts";
import { canonicalHost } from "./hosts/target.ts";
import { Refusals } from "./refusals.ts";
import { lengthOfMessage, message, targetOfMessage } from "./serve/socks-format.ts";
import { parseUpstream, upstreamsOf } from "./upstream.ts";
import { proxyVariables } from "./variables.ts";

test("a proxy's URL is read as people write it, and never quoted", () => {
  expect(parseUpstream(" proxy.test:3128/ ", "X")).toEqual({ protocol: "http", host: "proxy.test", port: 3128 });
  const { login, ...rest } = parseUpstream("SOCKS5H://me:p@s/s%21%@[::1]", "X");
  expect([rest, `${login.user}`, `${login.password}`]).toEqual([
    { protocol: "socks5", host: "::1", port: 1080 },
    "me",
    "p@s/s!%",
  ]);
  for (const url of ["ftp://me:hidden@a.test", "http://me:hidden@a.test:x", "http://me:hidden@"])
    expect(() => parseUpstream(url, "ALL_PROXY")).toThrow(/^ALL_PROXY: not the URL of a proxy$/);
});

test("NO_PROXY excepts names with their subdomains, ports and ranges", () => {
  const env = {
    http_proxy: "plain.test",
    HTTPS_PROXY: "secure.test",
    NO_PROXY: "a.test, .b.test,c.test:22,10.0.0.0/8,nas,<local>,::2",
  };
  const via = (text, given?) => upstreamsOf(env, given)(parseTarget(text), false)?.host;
  for (const text of ["a.test", "x.a.test", "b.test", "c.test:22", "10.1.1.1", "nas", "[::2]"])
    expect(via(text)).toBeUndefined();
  expect(["xa.test", "c.test", "c.test:80"].map((text) => via(text))).toEqual([
    "secure.test",
    "secure.test",
    "plain.test",
  ]);
  expect([via("a.test", "given.test"), via("c.test", false)]).toEqual(["given.test", undefined]);
  expect(upstreamsOf({ ...env, no_proxy: "*" }, undefined)(parseTarget("192.0.2.1"), true)).toBeUndefined();
});

test("a client's loopback stays direct, but for what is listed", () => {
  const direct = (list) => proxyVariables("http://a.test", parseHosts(list)).NO_PROXY;
  expect(["npm,*", "127.0.0.1:80", "localhost:80"].map(direct)).toEqual([
    "localhost,127.0.0.1,::1",
    "localhost,::1",
    "",
  ]);
});

test("refusals are counted within a bound", () => {
  const refusals = new Refusals();
  for (let round = 0; round < 2; round++)
    for (let port = 1; port <= 150; port++) refusals.add({ host: "a.test", port }, "", "");
  const { refused, more } = refusals.summary();
  expect([refused.length, refused[0].count, more]).toEqual([100, 2, 100]);
});

test("a target survives a SOCKS message", () => {
  const host = fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6()).map(canonicalHost).filter(Boolean);
  fc.assert(
    fc.property(host, fc.integer({ min: 1, max: 65535 }), (host, port) => {
      const bytes = message(1, { host, port });
      expect([lengthOfMessage(bytes), targetOfMessage(bytes)]).toEqual([bytes.length, { host, port }]);
    }),
  );
});
