import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { answerPending, listPending } from "../../packages/bridges/src/approval/pending.ts";

export const configure = (world, bridges) =>
  world.home.write({ ".config/confine/config.yaml": JSON.stringify({ bridges }) });

export const until = <T>(look: () => T) => vi.waitUntil(look, { timeout: 90_000, interval: 25 });

/** What the world's runs are waiting on. */
export function waiting(world) {
  vi.stubEnv("XDG_STATE_HOME", join(world.home.path, ".local/state"));
  onTestFinished(() => void vi.unstubAllEnvs());
  return listPending();
}

export const nextQuestion = (world) => until(async () => (await waiting(world))[0]);

/** Gives these answers in turn, and no more, while a run lasts. Its result gains the questions that were `asked`. */
export async function answering(world, answers: string[], run) {
  const asked = new Map();
  let isOver = false;
  const ended = run.finally(() => {
    isOver = true;
  });
  ended.catch(() => {});
  await until(async () => {
    for (const question of (await waiting(world)).filter(({ id }) => !asked.has(id))) {
      const answer = answers[asked.size];
      asked.set(question.id, question);
      if (answer) await answerPending(question.id, answer);
    }
    return isOver;
  });
  return { ...(await ended), asked: [...asked.values()] };
}

/** Makes a shell script that the host finds on PATH, and gives its path. */
export function hostProgram(world, name: string, script: string): string {
  const path = join(world.path, "bin", name);
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

/** Makes a shell script the user's browser. */
export function hostBrowser(world, script: string): void {
  hostProgram(world, "browser", script);
  world.env.BROWSER = "browser";
}

/** A browser that only notes each address. Returns the way to read them. */
export function notingBrowser(world): () => string[] {
  hostBrowser(world, `echo "$1" >> '${world.path}/opened'; echo noise; echo noise >&2`);
  return () => (world.has("opened") ? world.read("opened").trim().split("\n") : []);
}

/** Gives the world an X server of its own, until the test ends. */
export async function startDesktop(world): Promise<void> {
  const server = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1100x800x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => void server.kill());
  const [number] = await once(server.stdout, "data");
  Object.assign(world.env, { DISPLAY: `:${Number(number)}`, NO_AT_BRIDGE: "1", DBUS_SESSION_BUS_ADDRESS: "disabled:" });
}

/** With these, a Chromium that a test starts looks no name up. */
export const QUIET_CHROMIUM = `--headless --disable-gpu --no-sandbox --no-first-run --disable-background-networking \
--disable-component-update --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1'`;
