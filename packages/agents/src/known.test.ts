import { expect, test } from "vitest";
import { agentOf, claude, claudeStateFor, withInstructions } from "./index.ts";

const OPTION = "--append-system-prompt";

test("an agent is known by the name of its program", () => {
  expect([["/opt/bin/claude"], ["sh", "claude"], []].map(agentOf)).toEqual([claude, undefined, undefined]);
});

test.for([
  [
    ["mcp", "list"],
    [OPTION, "ours", "mcp", "list"],
  ],
  [
    [OPTION, "theirs"],
    [OPTION, "theirs\n\nours"],
  ],
  [[`${OPTION}=theirs`], [`${OPTION}=theirs\n\nours`]],
  [
    ["--", OPTION, "x"],
    [OPTION, "ours", "--", OPTION, "x"],
  ],
])("instructions join the arguments %j", ([given, expected]) => {
  expect(withInstructions(claude, ["claude", ...given], "ours")).toEqual(["claude", ...expected]);
});

const user = {
  oauthAccount: { id: 1 },
  mcpServers: { mail: { env: { KEY: "k" } } },
  projects: { "/code": { hasTrustDialogAccepted: true }, "/code/p": { allowedTools: ["a"], mcpServers: { db: {} } } },
};

test("a sandbox gets the user's account and this project's trust, and no servers or other projects", () => {
  expect(claudeStateFor({ user, earlier: { tips: 1 }, source: "/code/p", folder: "/code/p.1", isOpen: false })).toEqual(
    {
      tips: 1,
      oauthAccount: { id: 1 },
      projects: { "/code/p.1": { allowedTools: ["a"], hasTrustDialogAccepted: true } },
    },
  );
});

test("a project that the user has not trusted is not trusted in a sandbox", () => {
  const state = claudeStateFor({ user, earlier: {}, source: "/codex", folder: "/codex.1", isOpen: true });
  expect(state).toMatchObject({ mcpServers: user.mcpServers });
  expect(state.projects).toEqual({ "/codex.1": {} });
});
