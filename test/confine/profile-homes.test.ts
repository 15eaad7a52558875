import * as fs from "node:fs";
import { expect } from "vitest";
import { test } from "../fixtures/world.ts";
import { confined, inPlace, MAY_FAIL } from "./each-tier.ts";

test("--rm-profile removes the homes of that profile's runs, and no others", async ({ world, project }) => {
  await project.run("confine", "--new-profile", "a", "codex");
  await inPlace(project, "touch ~/of-a", "-p", "a");
  await confined(project, "touch ~/of-a", "-p", "a");
  await inPlace(project, "touch ~/of-none");
  const marks = async () => (await world.home.sh("find . -name 'of-*' -printf '%f\\n' | sort")).stdout.split("\n");
  expect(await marks()).toEqual(["of-a", "of-a", "of-none"]);
  await project.run("confine", "--rm-profile", "a", "--force");
  expect(await marks()).toEqual(["of-none"]);
});

test("an agent that is not installed gets neither a profile nor a fork", async ({ world, project }) => {
  const { exitCode, stderr } = await project.run("confine", `${world.path}/claude`, MAY_FAIL);
  expect([exitCode, stderr]).toEqual([127, expect.stringMatching(/claude: command not found$/)]);
  expect(fs.readdirSync(world.home.path).filter((name) => name.includes("proj."))).toEqual([]);
  expect(world.home.has(".local/share/confine/profiles/claude")).toBe(false);
});
