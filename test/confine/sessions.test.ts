import { once } from "node:events";
import * as fs from "node:fs";
import { expect } from "vitest";
import { test } from "../fixtures/world.ts";
import { MAY_FAIL } from "./each-tier.ts";

const sessionsOf = async (place) => JSON.parse((await place.run("confine", "--sessions", "--json")).stdout);

test("each launch is listed with its fork and how it ended, and no value from its command line", async ({
  world,
  project,
}) => {
  await project.run(
    "confine",
    "-e",
    "A=hunter2",
    "true",
    "install",
    "--token=hunter2",
    "-phunter2",
    "--key",
    "hunter2",
  );
  await project.run("confine", "-d", ".", "sh", "-c", "exit 3 # hunter2", MAY_FAIL);
  await project.run("confine", "-n", "1", "sh", "-c", "kill -TERM $$", MAY_FAIL);
  await project.run("confine", "-n", "1", "no-such-program", MAY_FAIL);
  await project.run("confine", "-n", "1", "KEY=a/hunter2", "true", MAY_FAIL);
  await project.run("confine", "-n", "1", "login hunter2", MAY_FAIL);
  const fork = `${project.path}.1`;
  expect(await sessionsOf(project)).toMatchObject([
    { command: ["true", "install", "--token=...", "...", "--key", "..."], fork, profile: null, ending: { code: 0 } },
    { command: ["sh", "-c", "..."], fork: null, project: project.path, ending: { code: 3 } },
    { fork, ending: { signal: 15 }, seconds: expect.any(Number) },
    { command: ["no-such-program"], ending: { code: 127 } },
    { command: ["...", "..."] },
    { command: ["..."] },
  ]);
  expect((await project.run("confine", "--sessions")).stdout).toMatch(
    / ok .*proj\.1.*\n.*status 3.*in place.*\n.*SIGTERM/,
  );
  expect((await world.home.run("grep", "-r", "hunter2", ".local", MAY_FAIL)).exitCode).toBe(1);
});

test("a run is listed while it lasts, and as lost once confine is killed", async ({ project }) => {
  const running = project.run("confine", "-d", ".", "sh", "-c", "echo; exec sleep 100", MAY_FAIL);
  await once(running.stdout, "data");
  expect(await sessionsOf(project)).toMatchObject([{ ending: "running" }]);
  running.kill("SIGKILL");
  await running;
  expect(await sessionsOf(project)).toMatchObject([{ ending: "lost", seconds: null }]);
});

test("a line that a full disk cut short costs no other", async ({ world, project }) => {
  await project.run("confine", "-d", ".", "true");
  fs.appendFileSync(`${world.home.path}/.local/state/confine/sessions/log.jsonl`, '{"format":1,"id":"cut');
  await project.run("confine", "-d", ".", "true");
  expect(await sessionsOf(project)).toHaveLength(2);
});
