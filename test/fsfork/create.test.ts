import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { modeOf, readTree } from "../fixtures/files.ts";
import { lacks } from "../fixtures/needs.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { forkOf, test } from "../fixtures/world.ts";

const manyFiles = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`d${n % 40}/e${n % 7}/f${n}`, `${n}\n`.repeat(n % 900)]));

test("a fork sits beside its source, and its path is all that is printed", async ({ project }) => {
  const { stdout, stderr } = await project.at("src").run("fsfork");
  expect(stdout).toBe(`${project.path}.1`);
  expect(stderr).toBe("");
  expect(modeOf(join(project.path, "../.proj.1.base"))).toBe(0o700);
  expect((await forkOf(project)).path).toBe(`${project.path}.2`);
  expect((await forkOf(project, "-n", "try")).path).toBe(`${project.path}.try`);
});

test("a fork keeps names, modes, times, links and empty folders", async ({ project }) => {
  project.write({ "a b/new\nline": "x", "ro/file": "y", run: "#!/bin/sh\n", link: { link: "nowhere" }, empty: "" });
  fs.writeFileSync(Buffer.from(`${project.path}/caf\xe9`, "latin1"), "not UTF-8");
  await project.sh(
    "mkdir hollow; chmod 4751 run; chmod 400 ro/file; touch -hd '2001-02-03 04:05:06.789012' link run ro; chmod 555 ro; chmod 750 .",
  );
  const fork = await forkOf(project);
  expect(readTree(fork.path, { exact: true })).toEqual(readTree(project.path, { exact: true }));
  expect(modeOf(fork.path)).toBe(0o750);
});

test("a tree large enough for several threads is copied whole", async ({ project }) => {
  project.write({ ...manyFiles(3000), big: Buffer.alloc(3 * 2 ** 20 + 5, "big") });
  const fork = await forkOf(project);
  expect(readTree(fork.path, { exact: true })).toEqual(readTree(project.path, { exact: true }));
  // Touching every file makes each be compared with the base's copy.
  await fork.sh("find . -path ./.git -prune -o -type f -exec touch {} +");
  expect((await project.run("fsfork", "-l")).stdout).toMatch(/unchanged$/);
});

test("a sparse file stays sparse, in the fork and in the base", async ({ project }) => {
  await project.sh("truncate -s 200M hole; echo middle | dd of=hole bs=1M seek=90 conv=notrunc status=none");
  const fork = await forkOf(project);
  await fork.run("cmp", "hole", join(project.path, "hole"));
  expect(Number.parseInt((await fork.sh("du -ck . ../.proj.1.base | tail -1")).stdout, 10)).toBeLessThan(2000);
  await fork.run("touch", "hole");
  expect((await project.run("fsfork", "-l")).stdout).toMatch(/unchanged$/);
});

test("no file of a fork is a hard link", async ({ project, world }) => {
  world.write({ outside: "mine" });
  fs.linkSync(join(world.path, "outside"), join(project.path, "linked"));
  const fork = await forkOf(project);
  expect((await fork.sh("find . -type f -links +1")).stdout).toBe("");
});

describe("ignored files", () => {
  const ignored = {
    "debug.log": "",
    "node_modules/a/index.js": "",
    "node_modules/a/.env": "",
    ".env": "",
    "out/keep/key": "",
    "out/junk": "",
  };
  const prepare = (project) => project.write({ ...ignored, ".gitignore": "node_modules/\n*.log\n.env\nout\n" });
  const present = (fork) => Object.keys(ignored).filter((path) => fork.has(path));

  test("are left out, and named in one line", async ({ project }) => {
    prepare(project);
    const { stdout, stderr } = await project.run("fsfork");
    expect(present(project.at(stdout))).toEqual([]);
    expect(stderr).toBe(
      "fsfork: left out .env, debug.log, node_modules/, out/ (ignored); .worktreeinclude can ask for ignored files",
    );
  });

  test("come along with --no-ignore, --include or .worktreeinclude", async ({ project }) => {
    prepare(project);
    expect(present(await forkOf(project, "--no-ignore"))).toEqual(Object.keys(ignored));
    expect(present(await forkOf(project, "--include", "./out/keep/*", "--include", "*.log"))).toEqual([
      "debug.log",
      "out/keep/key",
    ]);
    expect(present(await forkOf(project, "--include", "node_modules"))).toEqual([
      "node_modules/a/index.js",
      "node_modules/a/.env",
    ]);
    project.write({ ".worktreeinclude": "\ufeff  .env \r\n# comment\r\n" });
    const fork = await forkOf(project);
    expect(present(fork)).toEqual([".env"]);
    expect(fork.has("out")).toBe(false);
  });

  test("are asked for by a .worktreeinclude in UTF-8 alone", async ({ project }) => {
    project.write({ ".worktreeinclude": Buffer.from("\ufeff.env\r\n", "utf16le") });
    expect((await project.run("fsfork", { reject: false })).stderr).toContain("it may be UTF-16");
  });

  test("follow info/exclude and the user's own excludes file", async ({ project, world }) => {
    world.home.write({ excludes: "*.swp\n", work: "[core]\nexcludesFile = ~/excludes\n" });
    await project.git("config", "--global", "includeIf.gitdir:~/proj/.path", "work");
    project.write({ ".git/info/exclude": "/private\n", private: "", "a.swp": "", "src/private": "" });
    const fork = await forkOf(project);
    expect(["private", "a.swp", "src/private"].map(fork.has)).toEqual([false, false, true]);
  });

  test("are in the fork when git tracks them, and their changes count", async ({ project }) => {
    project.write({ "node_modules/patched.js": "a\n", "node_modules/other.js": "" });
    await project.git("add", "-f", "node_modules/patched.js");
    const fork = await forkOf(project);
    expect(fork.has("node_modules/other.js")).toBe(false);
    fork.write({ "node_modules/patched.js": "b\n" });
    expect((await fork.run("fsdiff")).stdout).toContain("+b");
  });
});

test("sockets, FIFOs and unreadable files are named and left out", async ({ project, world }) => {
  const server = createServer().listen(join(project.path, "sock"));
  await once(server, "listening");
  await project.sh("mkfifo pipe; mkdir closed; echo x > secret; chmod 0 closed secret");
  const { stdout, stderr } = await project.run("fsfork", unprivileged(world)).finally(() => server.close());
  expect(stderr).toBe("fsfork: left out pipe, sock (not a regular file); closed, secret (unreadable)");
  expect(fs.readdirSync(stdout).sort()).toEqual([".git", ".gitignore", "README.md", "src"]);
});

test("files that come and go during the walk do not stop it", async ({ project }) => {
  project.write(manyFiles(500));
  const churn = spawn("sh", ["-c", "while :; do mkdir -p t/u; touch t/a t/u/b; rm -r t; done"], { cwd: project.path });
  try {
    for (let round = 0; round < 4; round++) expect((await forkOf(project)).read("d1/e1/f1")).toBe("1\n");
  } finally {
    churn.kill();
  }
  expect((await project.run("fsfork", "-l")).stdout.match(/unchanged/g)).toHaveLength(4);
});

test("the home folder, what holds it and / are refused", async ({ world }) => {
  for (const [folder, reason] of [
    [world.home.path, "is your home folder"],
    [world.path, "holds your home folder"],
    ["/", "is the root folder"],
  ]) {
    const { exitCode, stderr } = await world.run("fsfork", folder, { reject: false });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(reason)]);
  }
});

test("a project below a repository of dotfiles is forked on its own", async ({ world }) => {
  world.home.write({ ".gitignore": "*\n", "plain/file": "x" });
  await world.home.git("init", "-q");
  expect((await forkOf(world.home.at("plain"))).read("file")).toBe("x");
});

test("a fork is never put over something, or inside its source", async ({ project, world }) => {
  world.home.write({ "proj.mine/file": "x", "proj.1": "a file" });
  for (const args of [["-n", "mine"], [".", "inner"], [".", "../missing/fork"], ["missing"]]) {
    expect((await project.run("fsfork", ...args, { reject: false })).exitCode).toBe(1);
  }
  for (const args of [["-n", "a/b"], ["--json"], ["-l", "--rm", "x"], ["--rm"], ["--what"], ["a", "b", "c"]]) {
    expect((await project.run("fsfork", ...args, { reject: false })).exitCode).toBe(2);
  }
  expect(world.home.read("proj.mine/file")).toBe("x");
  expect((await forkOf(project)).path).toBe(`${project.path}.2`);
});

test("ten forks made at once are ten different forks", async ({ project }) => {
  const forks = await Promise.all(Array.from({ length: 10 }, () => forkOf(project)));
  expect(new Set(forks.map(({ path }) => path)).size).toBe(10);
  for (const fork of forks) expect(readTree(fork.path)).toEqual(readTree(project.path));
});

test("a killed fsfork leaves no fork, and the next one clears its remains", async ({ project, world }) => {
  project.write(manyFiles(4000));
  world.home.write({ ".proj.9.base/notes": "not ours" });
  const running = project.run("fsfork", { reject: false });
  while (!world.home.has(".proj.1.base/tree/d0")) await new Promise(setImmediate);
  running.kill("SIGKILL");
  await running;
  expect(world.home.has("proj.1")).toBe(false);
  expect((await project.run("fsfork", "-l")).stdout).toBe("");
  const fork = await forkOf(project);
  expect(fork.path).toBe(`${project.path}.1`);
  expect(readTree(fork.path)).toEqual(readTree(project.path));
  await project.run("fsfork", "--prune");
  expect(world.home.read(".proj.9.base/notes")).toBe("not ours");
});

test("folders nested past the limit are refused", async ({ project, world }) => {
  fs.mkdirSync(join(project.path, "d/".repeat(510)), { recursive: true });
  expect((await project.run("fsfork", { reject: false })).stderr).toContain("nested more than 500 deep");
  expect(world.home.has(".proj.1.base")).toBe(false);
});

test("a tracked file that has become a link, a folder or larger is forked as it is now", async ({ project }) => {
  await project.sh(
    "ln -sf src README.md; rm src/main.js; mkdir src/main.js; touch src/main.js/a; seq 9000 >> .gitignore",
  );
  expect(readTree((await forkOf(project)).path, { exact: true })).toEqual(readTree(project.path, { exact: true }));
});

test("an untracked link into the source leads into the fork, and is no change", async ({ project }) => {
  project.write({ tracked: { link: join(project.path, "README.md") } });
  await project.commit();
  project.write({ "src/absolute": { link: join(project.path, "README.md") }, around: { link: "../proj/src" } });
  const { stdout, stderr } = await project.run("fsfork");
  expect(fs.realpathSync(join(stdout, "src/absolute"))).toBe(join(stdout, "README.md"));
  expect(fs.realpathSync(join(stdout, "around"))).toBe(join(stdout, "src"));
  expect(stderr).toContain("tracked links still point into the source: tracked");
  expect((await project.run("fsfork", "-l")).stdout).toMatch(/unchanged$/);
});

test.skipIf(lacks("python3"))("a copied virtualenv runs the fork's code", async ({ project }) => {
  project.write({ "src/app.py": "print('source')\n", ".gitignore": ".venv\n__pycache__\n" });
  await project.sh(`python3 -m venv --without-pip .venv
    echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/app.pth"
    printf '#!%s/.venv/bin/python\\nimport app\\n' "$PWD" > .venv/bin/app; chmod +x .venv/bin/app`);
  const fork = await forkOf(project, "--include", ".venv");
  fork.write({ "src/app.py": "print('fork')\n" });
  expect((await fork.run(".venv/bin/app")).stdout).toBe("fork");
  expect((await fork.sh("set +u; . .venv/bin/activate; echo $VIRTUAL_ENV")).stdout).toBe(`${fork.path}/.venv`);
  expect((await fork.run("fsdiff", "--name-status")).stdout).toBe("M\tsrc/app.py");
});
