import { existsSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { test } from "../../../../test/fixtures/world.ts";
import { attendChore } from "./attend.ts";
import { shareAt } from "./loans.ts";

test("a command beside a run checks the project, and leaves the agent's profile alone", async ({ world }) => {
  for (const name of ["HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]) vi.stubEnv(name, world.home.path);
  onTestFinished(() => void vi.unstubAllEnvs());
  const places = [world.home.at("proj"), world.home.at("confine/profiles/work/home")];
  for (const place of places) place.write({ "README.md": "" });
  const settings = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } });
  await attendChore(
    places.map(({ path }) => shareAt(path, path, false)),
    async () => void places.map((place) => place.write({ ".claude/settings.json": settings })),
  );
  expect(places.map(({ path }) => existsSync(`${path}/.claude/settings.json`))).toEqual([false, true]);
});
