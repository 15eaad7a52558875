import { expect, test } from "vitest";
import { claudeStateFor } from "./index.ts";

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
