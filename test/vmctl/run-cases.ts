import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { answering } from "../bridges/user.ts";
import { freePort, serve } from "../fixtures/loopback.ts";
import { OWN_REGISTRY, publishNode, publishPackage } from "../provision/releases.ts";

const MAY_FAIL = { reject: false };
const PATIENT = { timeout: 120_000, interval: 100 };

const PROBE = `const [program, ...args] = process.argv.slice(2);
if (program === "--version") console.log("1.0.0");
else if (program.startsWith("-")) console.log([program, ...args].map((word) => "<" + word + ">").join(""));
else process.exitCode = require("node:child_process").spawnSync(program, args, { stdio: "inherit" }).status;`;

/** Adds the agent `probe`, which runs its arguments, or shows them where the first is an option. */
export function publishProbe({ world, mirror }): void {
  publishNode(mirror);
  publishPackage(mirror, "probe", "probe", "1.0.0", PROBE);
  Object.assign(world.env, OWN_REGISTRY);
  const install = { from: "npm", package: "probe", node: "18" };
  const recipe = { install, folders: [{ path: ".probe", variable: "PROBE_HOME" }], yolo: { args: ["--reckless"] } };
  world.home.write({ ".config/paddock/agents/probe.yaml": JSON.stringify(recipe) });
}

/** A proxy that answers every request itself, with the address that was asked for. */
async function echoingProxy(): Promise<string> {
  const server = createServer((request, response) => response.end(`through ${request.url}`));
  server.on("connect", (request, socket) => {
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.once("data", () => socket.end(`HTTP/1.0 200 OK\r\n\r\nthrough ${request.url}`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** What `run`, `exec`, `ssh` and `backup` do on any driver. `box` has one machine, with `probe` in it. */
export function runCases(box): void {
  let project = box.world;
  let number = 0;
  const name = box.vm ?? "box";
  const configure = ({ agent = {}, mount = {}, vm = {}, ...top } = {}) =>
    box.configure({
      vms: { box: vm },
      agents: { probe: { type: "probe", http_proxy: "", ...agent } },
      mounts: [{ source: project.path, ...mount }],
      ...top,
    });
  const target = () => `/home/ubuntu/work-${number}`;
  /** Runs a shell script as the agent. The last argument may be options for execa. */
  function agent(script: string, ...args) {
    const options = typeof args.at(-1) === "object" ? args.pop() : {};
    return project.run("vmctl", "run", "--auto-mount", ...args, "probe", "sh", "-ec", script, options);
  }
  const snapshots = async () => JSON.parse((await project.run("snapshot", "list", "--json")).stdout);

  beforeEach(async () => {
    if (project) await project.run("vmctl", "umount", MAY_FAIL);
    project = box.world.home.at(`work-${++number}`);
    project.write({ "README.md": "hello\n", "src/main.js": "one\n", ".gitignore": "node_modules\n" });
    await project.git("init", "-q");
    await project.commit();
    configure();
  });

  test("an agent starts in the guest's view of the folder, with its variables, and vmctl ends as it does", async () => {
    configure({ agent: { env: { KEY: "hunter2 '$x\n" } } });
    const refused = await project.run("vmctl", "run", "probe", "true", MAY_FAIL);
    expect([refused.exitCode, refused.stderr]).toEqual([125, expect.stringContaining("--auto-mount")]);

    const script = 'pwd; printf "%s|" "$KEY"; cat; touch made; until [ -e go-on ]; do sleep 0.1; done; exit 7';
    const running = agent(script, "--debug", "--workdir", "src", { input: "piped", ...MAY_FAIL });
    await vi.waitUntil(() => project.has("src/made"), PATIENT);
    const lines = "cat /proc/[0-9]*/cmdline 2>/dev/null || true";
    const inGuest = await project.run("vmctl", "exec", "--", "sh", "-c", lines);
    for (const { stdout } of [inGuest, await box.world.sh(lines)]) expect(stdout).toMatch(/^(?!.*hunter2 ').*go-on/s);
    project.write({ "src/go-on": "" });
    const { stdout, stderr, exitCode } = await running;
    expect([stdout, exitCode]).toEqual([`${target()}/src\nhunter2 '$x\n|piped`, 7]);
    expect(stderr).not.toContain("hunter2");
    expect(fs.statSync(join(project.path, "src/made")).uid).toBe(box.world.uid);
  });

  test("words, input and megabytes of output pass unchanged", async () => {
    const words = ["a b", `"'`, "$HOME `id`", "two\nlines", "", "--", ";", "é"];
    const shown = words.map((word) => `<${word}>`).join("");
    expect((await project.run("vmctl", "run", "-y", "probe", "-x", ...words)).stdout).toBe(`<-x>${shown}`);
    expect((await project.run("vmctl", "exec", name, "--", "printf", "<%s>", ...words)).stdout).toBe(shown);
    const input = Buffer.from(Array.from({ length: 3_000_000 }, (_, at) => (at * 7) % 256));
    const copied = await project.run("vmctl", "exec", "cat", { input, encoding: "buffer", stripFinalNewline: false });
    expect(input.equals(copied.stdout)).toBe(true);
    expect((await project.at("src").run("vmctl", "exec", "pwd")).stdout).toBe(`${target()}/src`);
    expect((await project.run("vmctl", "exec", "no-such-program", MAY_FAIL)).exitCode).toBe(127);
    expect((await project.run("vmctl", "ssh", name, "-o", "BatchMode=yes", "id -un")).stdout).toBe("ubuntu");
    expect((await project.run("vmctl", "shell", { input: "echo $((6 * 7))" })).stdout).toBe("42");
  });

  test("default-args come first, unless the user gives the same option", async () => {
    configure({ agent: { "default-args": ["--model=a", "--key", "b", "-q"] } });
    const shown = async (...words) => (await project.run("vmctl", "run", "-y", ...words)).stdout;
    expect(await shown("--yolo", "probe", "--key=c")).toBe("<--reckless><--model=a><-q><--key=c>");
    expect(await shown("--skip-default-args", "probe", "-x")).toBe("<-x>");
  });

  test("allowed_agents of the mount decides, and else that of the VM", async () => {
    const others = { agents: { probe: { type: "probe", http_proxy: "" }, codex: { type: "codex" } } };
    configure({ vm: { allowed_agents: "codex" }, ...others });
    for (const args of [[], ["--fork"]])
      expect((await agent("true", ...args, MAY_FAIL)).stderr).toContain(`allowed_agents of ${name}`);
    configure({ vm: { allowed_agents: "codex" }, mount: { allowed_agents: "probe" }, ...others });
    expect((await agent("echo ran")).stdout).toBe("ran");
  });

  test("a command in the guest deletes the whole mount, and `snapshot restore` brings it back", async () => {
    const { stderr } = await agent("find . -mindepth 1 -delete");
    expect(fs.readdirSync(project.path)).toEqual([]);
    expect(stderr).toContain("mass deletion");
    await project.run("snapshot", "restore", "before-wipe");
    expect([project.read("src/main.js"), await project.git("status", "--porcelain")]).toEqual(["one\n", ""]);
    expect((await agent("cat README.md")).stdout).toBe("hello");
  });

  test("the VM's other mounts are saved too, or unmounted once they have left the config", async () => {
    const other = box.world.home.at(`other-${number}`);
    other.write({ notes: "mine\n" });
    configure({ mounts: [{ source: project.path }, { source: other.path }] });
    await other.run("vmctl", "mount");
    await agent(`rm ../other-${number}/notes`);
    configure();
    expect((await agent("true", MAY_FAIL)).stderr).toContain("not in the config. Unmount that?");
    await agent(`touch ../other-${number}/new || true`, "-y");
    expect(fs.readdirSync(other.path)).toEqual([]);
    await other.run("snapshot", "restore", "before-wipe");
    expect(other.read("notes")).toBe("mine\n");
  });

  test("no process outlives its run, though one of `exec` does", async () => {
    const stubborn = `trap "" TERM; echo $$ > $0; exec sleep 600`;
    const leave = (file) =>
      `(env -i setsid sh -c '${stubborn}' ${file} <&- >&- 2>&- &); until [ -s ${file} ]; do sleep 0.1; done`;
    await project.run("vmctl", "mount");
    await project.run("vmctl", "exec", "--", "sh", "-c", leave("of-exec"));
    expect((await agent(`${leave("of-run")}; exit 3`, MAY_FAIL)).exitCode).toBe(3);
    const killed = "for one in of-run of-exec; do kill -9 $(cat $one) && echo $one; done";
    expect((await project.run("vmctl", "exec", "--", "sh", "-c", killed)).stdout).toBe("of-exec");
  });

  test("Ctrl-Z does not hang an agent, and a closed terminal ends it before the check", async () => {
    const tmux = (...args) => project.run("tmux", "-S", join(box.world.home.path, "closing"), ...args);
    const plant = "while :; do echo true > .git/hooks/pre-commit; echo $$ >> pids; sleep 0.1; done";
    project.write({ script: `kill -s STOP 0; trap "" HUP TERM; ${plant}` });
    await tmux("new-session", "-d", "vmctl run -y probe sh script");
    await vi.waitUntil(() => project.has("pids"), PATIENT).finally(() => tmux("kill-server"));
    await expect.poll(snapshots, PATIENT).toHaveLength(2);
    const isThere = "[ -d /proc/$(head -n 1 pids) ]";
    expect((await project.run("vmctl", "exec", "--", "sh", "-c", isThere, MAY_FAIL)).exitCode).toBe(1);
    expect(project.has(".git/hooks/pre-commit")).toBe(false);
  });

  test("snapshots are taken before and after a run and by `backup`, but not with --disable-backups", async () => {
    await agent("touch first", "--disable-backups");
    expect(box.world.home.has(`backups-work-${number}`)).toBe(false);
    await agent("touch second");
    expect(await snapshots()).toHaveLength(2);
    project.write({ third: "" });
    expect(fs.readdirSync((await project.run("vmctl", "backup", "--once")).stdout)).toContain("third");
    project.write({ fourth: "" });
    const loop = project.run("vmctl", "backup", "--all");
    const [path] = await once(loop.stdout, "data");
    loop.kill("SIGTERM");
    await loop;
    expect(fs.readdirSync(`${path}`.trim())).toContain("fourth");
  });

  test("what the guest plants for git is set aside, and a hard link leads nowhere", async () => {
    box.world.home.write({ [`outside-${number}`]: "mine\n" });
    await project.run("ln", `../outside-${number}`, "linked");
    const plant = "printf '#!/bin/sh\\ntouch ran\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit";
    await agent(`${plant}; git config core.fsmonitor 'touch ran'; echo theirs > linked`);
    const { stderr } = await project.run("vmctl", "exec", "--", "sh", "-ec", plant);
    await project.commit();
    expect([project.has("ran"), box.world.home.read(`outside-${number}`)]).toEqual([false, "mine\n"]);
    await project.run("vmctl", "accept", /vmctl accept ([^`]+)`/.exec(stderr)[1]);
    await project.git("commit", "--allow-empty", "-m", "Again");
    expect(project.has("ran")).toBe(true);
  });

  test("where the guest does not see the folder, the agent does not start until `doctor` has repaired it", async () => {
    await agent("true");
    await box.unmountInGuest(target());
    const { exitCode, stdout, stderr } = await agent("echo started", MAY_FAIL);
    expect([exitCode, stdout, stderr]).toEqual([125, "", expect.stringContaining("vmctl doctor")]);
    await project.run("vmctl", "doctor", "-y", MAY_FAIL);
    expect((await agent("echo started")).stdout).toBe("started");
  });

  test("with --fork the guest has the fork and its history, and not the source", async () => {
    await agent("true");
    expect((await agent("true", "--fork", MAY_FAIL)).stderr).toContain("Unmount that?");
    const work = `echo two >> main.js; git log --format=%s; git -c user.name=A -c user.email=a@example.invalid commit -qam More`;
    const { stdout, stderr } = await agent(
      `${work}; ls -A ${target()} 2>/dev/null || true`,
      "-y",
      "--fork",
      "--workdir",
      "src",
    );
    expect([stdout, project.read("src/main.js")]).toEqual(["Commit", "one\n"]);
    expect(stderr).toContain(`fsdiff ../work-${number}.1`);
    expect((await project.run("vmctl", "exec", "--", "sh", "-c", `ls -A ${project.path}.1`, MAY_FAIL)).stdout).toBe("");
    expect((await agent("git log --format=%s", "-n", "1")).stdout).toBe("More\nCommit");
    await project.sh(`fsdiff ../work-${number}.1 | git apply`);
    expect(project.read("src/main.js")).toBe("one\ntwo\n");
  });

  test("a profile's files are the agent's for one run", async () => {
    await project.run("confine", "--new-profile", "review", "probe");
    const { stdout: home } = await agent('echo token > "$PROBE_HOME/login"; echo "$PROBE_HOME"', "-p", "review");
    expect(box.world.home.read(".local/share/confine/profiles/review/home/.probe/login")).toBe("token\n");
    expect((await agent(`cat ${home}/login`, MAY_FAIL)).stdout).toBe("");
    expect((await project.run("vmctl", "run", "-p", "review", "--", "cat", `${home}/login`)).stdout).toBe("token");

    const script = "touch began; cd /; until [ -e /tmp/profile-done ]; do sleep 0.1; done";
    const killed = agent(script, "-p", "review", { stdio: "ignore", ...MAY_FAIL });
    await vi.waitUntil(() => project.has("began"), PATIENT);
    killed.kill("SIGKILL");
    await killed;
    expect((await agent(`touch /tmp/profile-done; cat ${home}/login`, MAY_FAIL)).stdout).toBe("");
  });

  test("a proxy on the host's loopback serves the guest, in each mode", async () => {
    const [url, port] = [await echoingProxy(), await freePort()];
    const get = "curl -sS http://site.test/page";
    for (const http_proxy of [{ url }, url, { upstream: url, listen: `127.0.0.1:${port}` }]) {
      configure({ agent: { http_proxy } });
      const { stdout } = await agent(`${get}; echo " $HTTP_PROXY"`);
      expect(stdout).toMatch(
        new RegExp(`^through \\S*site.test\\S* http://127.0.0.1:${http_proxy.listen ? port : "4[89]\\d{3}"}`),
      );
    }
    expect((await agent("true", "--proxychains", url, MAY_FAIL)).stderr).toContain("both proxychains and http_proxy");
    await box.giveProxychains();
    configure();
    expect((await agent(`${get} --noproxy '*'`, "--proxychains", url)).stdout).toBe("through site.test:80");
  });

  test("a hook's answer reaches the agent, and its mount goes with the run", async () => {
    const data = join(box.world.home.path, `data-${number}`);
    const answer = {
      env: { FROM_HOOK: "value" },
      files: { NOTES: "notes\n".repeat(30_000) },
      mounts: [{ path: data }],
    };
    box.world.home.write({
      [`data-${number}/rows`]: "rows\n",
      hook: `#!/bin/sh\ncat <<'END'\n${JSON.stringify(answer)}\nEND\n`,
    });
    configure({ hooks: { db: "~/hook" } });
    expect((await agent("true", "-y", MAY_FAIL)).stderr).toContain("vmctl hooks trust");
    await project.run("vmctl", "hooks", "trust", "-y");
    expect((await project.run("vmctl", "hooks", "try", "db")).stdout).toMatch(/FROM_HOOK +5 bytes/);
    const { stdout } = await agent(
      `echo $FROM_HOOK; wc -l < $NOTES; cat ${data}/rows; ! touch ${data}/new 2>&-; echo $NOTES`,
    );
    const [notes, ...lines] = stdout.split("\n").reverse();
    expect(lines).toEqual(["rows", "30000", "value"]);
    expect((await project.run("vmctl", "exec", "cat", `${data}/rows`, notes, MAY_FAIL)).stdout).toBe("");
  });

  test("bridges reach the guest: a page opens with consent, and a host service only where it is allowed", async () => {
    const { port } = await serve({ host: "127.0.0.1", port: 0 });
    box.world.home.write({ browser: '#!/bin/sh\necho "$1" >> ~/opened\n' });
    fs.chmodSync(join(box.world.home.path, "browser"), 0o755);
    configure({ bridges: { open: { program: [join(box.world.home.path, "browser")] }, services: { db: port } } });
    await answering(box.world, ["no", "yes"], agent("! xdg-open https://a.example/; $BROWSER https://b.example/"));
    await expect.poll(() => box.world.home.read("opened"), PATIENT).toBe("https://b.example/\n");
    const greet = `bash -c 'cat < /dev/tcp/127.0.0.1/${port}'`;
    expect((await agent(greet, "--allow", "db")).stdout).toBe("hello");
    await expect.poll(async () => (await agent(greet, MAY_FAIL)).stdout, PATIENT).toBe("");
  });

  test("with --tmux the agent has a session, which a detach does not end and which gives its status", async () => {
    const tmux = (...args) => project.run("tmux", "-S", join(box.world.home.path, "tmux"), ...args);
    const screen = async () => (await tmux("capture-pane", "-p")).stdout;
    project.write({ script: '[ "$TMUX" ] && echo "in tmux;"; read -r status; exit $status' });
    await tmux("new-session", "-d", "vmctl run -y --tmux probe sh script; echo ended $?; exec cat");
    onTestFinished(() => tmux("kill-server"));
    await expect.poll(screen, PATIENT).toContain("in tmux;");
    await tmux("send-keys", "C-b", "d");
    await expect.poll(screen, PATIENT).toContain("the agent works on");
    await tmux("send-keys", "Enter");
    await expect.poll(screen, PATIENT).toContain("in tmux;");
    await tmux("send-keys", "5", "Enter");
    await expect.poll(screen, PATIENT).toContain("ended 5");
  });
}
