import * as fs from "node:fs";
import { expect } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { DAY, eventually, test } from "./stores.ts";

function startLoop(world, source, ...args) {
  const running = source.attempt("--every", ...args);
  world.beforeRemoval.push(() => running.kill("SIGKILL"));
  let said = "";
  running.stderr.on("data", (text) => (said += text));
  return { running, says: (text) => eventually(() => expect(said).toContain(text)) };
}

const saves = (source, path, text) =>
  eventually(() => expect(source.store.read(`${source.names().at(-1)}/${path}`)).toBe(text));

/** A shell loop that waits until a snapshot holds `file`. */
const untilSaved = (file) => `until ls ../backups-proj/*/${file} >/dev/null 2>&1; do sleep 0.05; done`;

test.for(["SIGINT", "SIGTERM", "SIGHUP"])(
  "a loop saves each change, and stops cleanly on %s",
  async (signal, { world, source }) => {
    const { running } = startLoop(world, source, "0.1s");
    await saves(source, "README.md", "# proj\n");
    source.write({ "README.md": "edited" });
    await saves(source, "README.md", "edited");
    running.kill(signal);
    const { exitCode, stdout } = await running;
    expect([exitCode, stdout.split("\n")[0]]).toEqual([0, source.store.at(source.names()[0]).path]);
    await source.expectSound();
  },
);

test("a loop outlives its source, and other commands work on the store meanwhile", async ({ world, source }) => {
  const { running, says } = startLoop(world, source, "0.1s", "--keep", "1");
  await saves(source, "README.md", "# proj\n");
  fs.renameSync(source.path, `${source.path}.gone`);
  await says("is gone");
  await world.home.sh("snapshot restore before-wipe -C proj; cd proj; snapshot prune; snapshot list; snapshot verify");
  source.write({ "README.md": "edited" });
  await saves(source, "README.md", "edited");
  await says("snapshots work again");
  running.kill();
  await running;
});

test("--skip-first waits, and a round that fell due while the laptop slept comes at once", async ({
  world,
  source,
}) => {
  const { running } = startLoop(world, source, "1h30m", "--skip-first");
  await eventually(() => expect(source.store.has(".")).toBe(true));
  await new Promise((resume) => setTimeout(resume, 1000));
  expect(source.names()).toEqual([]);
  await eventually(() => {
    source.travel(DAY);
    expect(source.names()).toHaveLength(1);
  });
  running.kill();
  await running;
});

test("a command runs between two snapshots, with its own input, output and status", async ({ source }) => {
  const script = "ls ../backups-proj | wc -l; cat > README.md; exit 7";
  const { exitCode, stdout } = await source.snapshot("--every", "5", "--", "sh", "-c", script, {
    input: "typed",
    reject: false,
  });
  expect([exitCode, stdout.trim()]).toEqual([7, "1"]);
  expect(source.names().map((name) => source.store.read(`${name}/README.md`))).toEqual(["# proj\n", "typed"]);
});

test("snapshots go on while a command runs, and say nothing until it has ended", async ({ source }) => {
  const script = `echo start >&2; rm -r ./*; touch wiped; ${untilSaved("wiped")}; echo end >&2`;
  const { stderr } = await source.snapshot("--every", "0.1s", "--", "sh", "-c", script);
  expect(stderr).toMatch(/start\nend\n.*mass deletion/s);
});

test("a signal reaches the command, and the last snapshot is still taken", async ({ world, source }) => {
  const { running } = startLoop(world, source, "5m", "--", "sh", "-c", "echo up > state; exec sleep 100");
  await eventually(() => expect(source.read("state")).toBe("up\n"));
  running.kill("SIGTERM");
  expect((await running).signal).toBe("SIGTERM");
  await saves(source, "state", "up\n");
});

test("a command is not run without the snapshot before it, and failures have a shell's statuses", async ({
  source,
}) => {
  const refused = await source.attempt("--every", "5m", "--to", "README.md/store", "--", "touch", "ran");
  expect([refused.exitCode, source.has("ran")]).toEqual([125, false]);
  expect((await source.attempt("--every", "5m", "--", "no-such-program")).exitCode).toBe(127);
  expect((await source.attempt("--every", "5m", "--", "./README.md")).exitCode).toBe(126);
});

test.skipIf(lacks("tmux"))(
  "on a terminal, Ctrl-C reaches the command once, and job control works",
  async ({ world, source }) => {
    const tmux = (...args) => source.run("tmux", "-S", `${world.path}/tmux`, ...args);
    const shows = (pattern) =>
      eventually(async () => expect((await tmux("capture-pane", "-p")).stdout).toMatch(pattern));
    source.write({
      "agent.js": `let count = 0; process.on("SIGINT", () => console.log("interrupts:", ++count)); console.log("ready");
      process.stdin.on("data", (line) => /stop/.test(line) ? process.kill(process.pid, "SIGSTOP") : process.exit(count));`,
    });
    await tmux("new-session", "-d", "-x", "200", "bash --norc");
    try {
      await tmux("send-keys", "snapshot --every 0.1s -- node agent.js", "Enter");
      await shows(/ready/);
      await tmux("send-keys", "C-c");
      await shows(/interrupts: 1/);
      await tmux("send-keys", "stop", "Enter");
      await shows(/Stopped/);
      await tmux("send-keys", "fg; echo status $?", "Enter");
      await shows(/status \$\?\nsnapshot --every/);
      await tmux("send-keys", "quit", "Enter");
      await shows(/status 1/);
    } finally {
      await tmux("kill-server");
    }
  },
);
