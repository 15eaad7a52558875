import { parseHosts } from "@paddock/proxy";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePorts } from "./ports.ts";
import { directPorts, reachOf } from "./reach.ts";
import { loginsIn } from "./registry-logins.ts";

test("a port reads back as it was written", () => {
  const port = fc.integer({ min: 1, max: 65535 });
  fc.assert(
    fc.property(port, port, (hostPort, port) => {
      expect(parsePorts([`${hostPort}:${port}`, ` ${hostPort} : ${port}`])).toEqual([{ hostPort, port }]);
      expect(parsePorts([`${port}`])).toEqual([{ hostPort: port, port }]);
    }),
  );
});

test.each([[""], ["0"], ["65536"], ["http"], ["1:2:3"], ["0.0.0.0:80"], ["80:"], ["1e3"], ["80:1,80:2"]])(
  "--port %j is refused",
  (text) => expect(() => parsePorts([text])).toThrow("--port"),
);

test("only short ranges of 127.0.0.1 are reached without the proxy", () => {
  const list = parseHosts("localhost:5432, 127.0.0.1:80-82, 127.0.0.1, 127.0.0.2:1, [::1]:2, *:3, example.com:4");
  expect(directPorts(list)).toEqual([5432, 80, 81, 82]);
});

test("`agent` takes in the server that the user gave the agent", () => {
  const request = { net: ["agent"], command: ["claude"] };
  expect(directPorts(reachOf(request, {}))).toEqual([]);
  expect(directPorts(reachOf(request, { ANTHROPIC_BASE_URL: " http://localhost:4000/v1" }))).toEqual([4000]);
});

test("a registry gets the placeholder that is bound to it, and a login name but never a token", () => {
  const credentials = [{ placeholder: "stand-in", hosts: parseHosts("*.corp.example") }];
  const text = `//a.corp.example/npm/:_authToken=real\r
    index-url = https://me%40corp.example:real@b.corp.example:8443/simple
    extra-index-url = https://${"t0ken".repeat(8)}:x-oauth-basic@c.corp.example https://real@d.corp.example
    registry=https://corp.example.org/`;
  expect(loginsIn(text, credentials).map(({ host, name }) => [host, name])).toEqual([
    ["a.corp.example", undefined],
    ["b.corp.example:8443", "me@corp.example"],
    ["c.corp.example", undefined],
    ["d.corp.example", undefined],
  ]);
});
