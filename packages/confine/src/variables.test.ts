import { agentNamed } from "@paddock/agents";
import { expect, test } from "vitest";
import { chooseVariables } from "./variables.ts";

const choose = (host, more = {}) =>
  chooseVariables({
    host,
    named: [],
    agent: undefined,
    fixed: {},
    granted: [],
    places: [],
    source: "/p",
    folder: "/p.1",
    ...more,
  }).env;

test("an agent keeps its own credentials alone", () => {
  const host = { ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "b" };
  expect(choose(host, { agent: agentNamed("claude") })).toEqual({ ANTHROPIC_API_KEY: "a" });
  expect(choose(host)).toEqual({});
});

test("a variable that leads to a socket stays only with that socket", () => {
  const host = { SSH_AUTH_SOCK: "/run/agent", DBUS_SESSION_BUS_ADDRESS: "unix:path=/run/bus", DISPLAY: ":0" };
  expect(choose(host)).toEqual({});
  expect(choose(host, { granted: ["/run/agent", "/run/bus"] })).toEqual({ ...host, DISPLAY: undefined });
});

test("paths into the source lead into the fork", () => {
  const moved = choose({ PATH: "/p/bin:/people/bin:/p", VIRTUAL_ENV: "/p/.venv" });
  expect(moved).toEqual({ PATH: "/p.1/bin:/people/bin:/p.1", VIRTUAL_ENV: "/p.1/.venv" });
});

test("-e has the last word", () => {
  expect(choose({ A_TOKEN: "a" }, { named: ["A_TOKEN", "B=", "C=x=y"], fixed: { C: "c" } })).toEqual({
    A_TOKEN: "a",
    B: "",
    C: "x=y",
  });
});
