import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { inPlace, MAY_FAIL, onEachTier } from "../confine/each-tier.ts";
import { serve } from "../fixtures/loopback.ts";
import { hasNamespaces } from "../fixtures/tiers.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { answering, configure, hostProgram, nextQuestion, notingBrowser, until, waiting } from "./user.ts";

const stateOf = (world, name) => join(world.home.path, ".local/state/confine/bridges", name);

const RAW = `const net = require("net");
const dial = (path = process.env.PADDOCK_CHANNEL) => net.connect(path).on("error", () => {});
const say = (...parts) => { const s = dial(); for (const p of parts) s.write(p); return s.toArray().then((all) => all.join(""), () => ""); };
const line = (verb, subject, size = 0) => JSON.stringify({ verb, subject, size }) + "\\n";`;

const runNode = (project, script, ...args) =>
  project.run("confine", "-d", ".", ...args, "node", "-e", `${RAW}(async () => {${script}})()`);

onEachTier((test) => {
  test("an address is opened after a yes, for an ordinary user too, and the run leaves nothing", async ({
    world,
    project,
  }) => {
    const opened = notingBrowser(world);
    const run = inPlace(project, '"$BROWSER" "http://a.test/x y?q=1" 2>/dev/null', unprivileged(world));
    const { asked, stderr, stdout } = await answering(world, ["yes"], run);
    expect(opened()).toEqual(["http://a.test/x%20y?q=1"]);
    expect(asked).toMatchObject([
      { who: `sh in ${project.path}`, title: expect.stringContaining("a.test"), quoted: opened() },
    ]);
    expect(stderr).toContain("run `confine --approve` in another terminal");
    expect(stdout + stderr).not.toContain("noise");
    expect(fs.readFileSync(stateOf(world, "log"), "utf8")).toContain("noise");
    expect(fs.statSync(stateOf(world, "log")).mode & 0o777).toBe(0o600);
    expect([...fs.readdirSync(stateOf(world, "runs")), ...fs.readdirSync(stateOf(world, "asking"))]).toEqual([]);
  });

  test("a sandbox reaches no question and no other run's channel, and cannot change a shim", async ({
    world,
    project,
  }) => {
    notingBrowser(world);
    const first = inPlace(project, "xdg-open http://a.test/", MAY_FAIL);
    const { id } = await nextQuestion(world);
    const paths = [
      join(stateOf(world, "asking"), id),
      join(stateOf(world, "runs"), fs.readdirSync(stateOf(world, "runs"))[0], "channel"),
    ];
    const attempt = `for (const path of ${JSON.stringify(paths)})
      console.log(await new Promise((done) => dial(path).on("connect", () => done("in")).on("error", () => done("out"))));`;
    const change = 'try { require("fs").appendFileSync(process.env.BROWSER, "#"); console.log("changed") } catch {}';
    expect((await runNode(project, `${attempt}${change};process.exit()`, "-r", world.home.path)).stdout).toBe(
      "out\nout",
    );
    expect((await project.run("node", "-e", `${RAW}(async () => {${attempt};process.exit()})()`)).stdout).toBe(
      "in\nin",
    );
    expect((await answering(world, ["no"], first)).stderr).toContain("the user refused");
  });

  if (process.platform === "linux")
    test("a relayed connection leaves the command's output blocking", async ({ world, project }) => {
      const { port } = await serve({ host: "127.0.0.1", port: 0 });
      configure(world, { services: { db: port } });
      const script = `await dial({ port: ${port}, host: "127.0.0.1" }).toArray();
      require("fs").writeSync(1, require("fs").readFileSync("/proc/self/fdinfo/1"))`;
      const { stdout } = await runNode(project, script, "--net", "none", "--allow", "db");
      expect(Number.parseInt(/flags:\s*(\d+)/.exec(stdout)[1], 8) & fs.constants.O_NONBLOCK).toBe(0);
    });

  test("a host service keeps its address under a narrowed network, once it is allowed", async ({ world, project }) => {
    const [database, other] = [
      await serve({ host: "127.0.0.1", port: 0 }),
      await serve({ host: "127.0.0.1", port: 0 }),
    ];
    configure(world, { services: { "my-db": database.port, other: other.port } });
    const script = `for (const port of [${database.port}, ${other.port}]) await dial({ port, host: "127.0.0.1" }).toArray().catch(() => {});
      console.log(process.env.PADDOCK_SERVICE_MY_DB)`;
    await runNode(project, script, "--net", "none");
    expect([database.visitors, other.visitors]).toEqual([0, 0]);
    expect((await runNode(project, script, "--net", "none", "--allow", "My-DB")).stdout).toBe(
      `127.0.0.1:${database.port}`,
    );
    expect([database.visitors, other.visitors]).toEqual([1, 0]);
  });
});

anyTier("there is no channel with --lockdown, or with every bridge off", async ({ world, project }) => {
  const script = "env | grep -c -e PADDOCK_CHANNEL -e /shims/bin || true";
  expect((await inPlace(project, script)).stdout).toBe("3");
  expect((await inPlace(project, script, "--lockdown", "--net", "none")).stdout).toBe("0");
  configure(world, { open: { enabled: false } });
  expect((await inPlace(project, script)).stdout).toBe("0");
});

anyTier("a plain run writes no shim anew, and loads nothing for the channel", async ({ world, project }) => {
  world.write({
    "modules.cjs": 'process.on("exit", () => require("fs").writeSync(2, process.moduleLoadList.join("\\n")))',
  });
  const look = 'stat -c "%i %z" "$BROWSER"';
  const { stdout } = await inPlace(project, look);
  const again = await project.run(
    "node",
    "-r",
    join(world.path, "modules.cjs"),
    join(world.path, "bin/confine"),
    "-d",
    ".",
    "sh",
    "-c",
    look,
  );
  expect(again.stdout).toBe(stdout);
  expect(again.stderr).toContain("NativeModule fs");
  expect(again.stderr).not.toMatch(/^NativeModule (net|child_process|crypto)$/m);
});

anyTier("an unknown bridge stops the run, and names the choices", async ({ project }) => {
  const { exitCode, stderr } = await inPlace(project, "touch ran", "--allow", "ssh,clipbord", MAY_FAIL);
  expect([exitCode, project.has("ran")]).toEqual([125, false]);
  expect(stderr).toMatch(/clipbord: is neither a bridge nor a host service\n.*clipboard/);
});

anyTier(
  "malformed, oversized, stalled and flooding clients get a refusal, and harm no other",
  async ({ world, project }) => {
    const opened = notingBrowser(world);
    configure(world, { open: { domains: "ok.test" } });
    const { stdout } = await runNode(
      project,
      `const stalled = [dial(), dial(), dial(), dial()];
    stalled[0].write('{"verb":');
    stalled[1].write(line("open", "", 1000) + "half");
    for (const parts of [["nonsense\\n"], ["null\\n"], [line("exec", "x")], [line("open", 1)], [line("open", "x", -1)], ["x".repeat(1e6)],
      [line("copy", "text/plain", 2 ** 25 + 1)], [line("paste", "")], [line("view", "")]]) console.log((await say(...parts)).trim());
    await Promise.all(Array.from({ length: 500 }, () => say("junk\\n")));
    while (!(await say(line("open", "https://ok.test/"))));
    process.exit();`,
      "--allow",
      "clipboard-write",
    );
    expect(stdout.split("\n").map((line) => JSON.parse(line).error)).toEqual([
      ...Array(6).fill("the request is malformed or too long"),
      "that is more than 32 MiB",
      expect.stringContaining("--allow clipboard-read"),
      expect.stringContaining("--allow view"),
    ]);
    expect(opened()).toEqual(["https://ok.test/"]);
  },
);

anyTier(
  "a flood gets one question at a time, a yes serves one request, and three refusals end the asking",
  async ({ world, project }) => {
    const opened = notingBrowser(world);
    const flood = `const all = await Promise.all(Array.from({ length: 20 }, (_, n) => say(line("open", "http://a.test/" + n))));
    console.log(all.filter((reply) => reply.includes("too many questions")).length, await say(line("open", "http://b.test/")));`;
    const run = runNode(project, flood);
    await nextQuestion(world);
    expect(await waiting(world)).toHaveLength(1);
    const { asked, stdout } = await answering(world, ["yes", "no", "no", "no"], run);
    expect(asked).toHaveLength(4);
    expect(opened()).toEqual(asked[0].quoted);
    expect(stdout).toMatch(/^\d+ .*is not asked again/);
  },
);

anyTier("no answer is a no, and a question ends with its run", async ({ world, project }) => {
  const opened = notingBrowser(world);
  configure(world, { ask: { wait: "0.2s" } });
  const { exitCode, stderr } = await inPlace(project, "xdg-open http://a.test/", MAY_FAIL);
  expect([exitCode, opened()]).toEqual([1, []]);
  expect(stderr).toContain("the user gave no answer");

  configure(world, {});
  const killed = inPlace(project, "xdg-open http://a.test/", MAY_FAIL);
  await nextQuestion(world);
  killed.kill("SIGKILL");
  await killed;
  await until(async () => (await waiting(world)).length + fs.readdirSync(stateOf(world, "asking")).length === 0);
});

anyTier("no host program is taken from a folder that the sandbox can write", async ({ world, project }) => {
  const opened = notingBrowser(world);
  configure(world, { open: { domains: "ok.test" } });
  const plant = `mkdir tools; printf '#!/bin/sh\\ntouch ${world.path}/planted\\n' > tools/browser; chmod +x tools/browser`;
  await inPlace(project, `${plant}; "$BROWSER" https://ok.test/`, {
    env: { PATH: `${project.path}/tools:${world.env.PATH}` },
  });
  expect([world.has("planted"), opened()]).toEqual([false, ["https://ok.test/"]]);
});

anyTier("the shims work with few variables, and from a home with a long and odd name", async ({ world, project }) => {
  const opened = notingBrowser(world);
  const state = join(world.path, `it's a ${"long ".repeat(25)}name`);
  configure(world, { open: { domains: "ok.test" } });
  await inPlace(project, 'env -i "PATH=$PATH" xdg-open https://ok.test/; true', { env: { XDG_STATE_HOME: state } });
  expect(opened()).toEqual(["https://ok.test/"]);
});

anyTier.skipIf(!hasNamespaces)("old shims that cannot be removed do not stop a run", async ({ world, project }) => {
  const old = stateOf(world, "shims/bin-old");
  fs.mkdirSync(old, { recursive: true });
  fs.utimesSync(old, 1, 1);
  configure(world, { open: { domains: "ok.test" } });
  // A mount point can no more be renamed than a folder in a lower layer of overlayfs.
  const script = 'mount --bind "$0" "$0" && confine -d . sh -c "command -v xdg-open"';
  const { stdout } = await project.run("unshare", "--map-root-user", "--mount", "sh", "-c", script, old);
  expect(stdout).toContain("/shims/bin-");
});

anyTier(
  "--doctor checks each bridge, fails on one that is on and cannot work, and prints no token",
  async ({ world }) => {
    hostProgram(world, "gh", "echo gho_unseen");
    world.home.write({ ".config/confine/config.yaml": "allow: [gh, ssh]\n" });
    const { stdout, stderr, exitCode } = await world.run("confine", "--doctor", MAY_FAIL);
    for (const row of [/^ok +bridge gh/m, /^FAILED +bridge ssh +no key/m, /^absent +bridge clipboard/m])
      expect(stdout).toMatch(row);
    for (const name of ["approvals", "open", "browser", "view"]) expect(stdout).toContain(`bridge ${name}`);
    expect([exitCode, (stdout + stderr).includes("unseen")]).toEqual([1, false]);
  },
);

anyTier.for(["ends", "is killed"])(
  "a dialog and a stalled clipboard program go when their run %s",
  async (how, { world, project }) => {
    for (const name of ["zenity", "wl-paste"])
      hostProgram(world, name, `sleep 600 & echo $! > ${world.path}/${name}; wait`);
    notingBrowser(world);
    const script = "xdg-open http://a.test/ & wl-paste & until [ -e done ]; do sleep 0.05; done";
    const run = inPlace(project, script, "--allow", "clipboard", { ...MAY_FAIL, env: { WAYLAND_DISPLAY: "none" } });
    const pids = [];
    for (const name of ["zenity", "wl-paste"]) pids.push(await until(() => world.has(name) && world.read(name).trim()));
    const living = async () =>
      (await world.run("ps", "-o", "stat=", "-p", pids.join(), MAY_FAIL)).stdout.match(/^[^Z]/gm)?.length ?? 0;
    expect(await living()).toBe(2);
    if (how === "ends") project.write({ done: "" });
    else run.kill("SIGKILL");
    await run;
    await until(async () => (await living()) === 0);
  },
);
