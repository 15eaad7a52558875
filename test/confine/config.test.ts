import * as fs from "node:fs";
import { expect } from "vitest";
import { serve } from "../fixtures/loopback.ts";
import { lacks } from "../fixtures/needs.ts";
import { test } from "../fixtures/world.ts";
import { confined, inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

const CONFIG = ".config/confine/config.yaml";
const networkOf = async (project, ...args) =>
  /^network +(.*)$/m.exec((await project.run("confine", "--explain", ...args)).stdout)[1];

test("the user's config gives defaults, and the command line adds to them", async ({ world, project }) => {
  world.home.write({
    "notes/a": "a\n",
    "out/.keep": "",
    [CONFIG]: "\ufeffread: ~/notes\r\nwrite: [~/out]\r\nenv:\r\n  ONE: 1.10\r\n  TWO: file\r\n  UNSET_HERE:\r\n",
  });
  const { stdout, stderr } = await confined(project, "cat ~/notes/a; touch ~/out/b; echo $ONE $TWO", "-e", "TWO=typed");
  expect(stdout).toBe("a\n1.10 typed");
  expect(world.home.has("out/b")).toBe(true);
  expect(stderr).toContain("resume:   confine -n 1 -e TWO=typed sh");
});

test.for([
  ["\nwirte: ~/x\n", /config\.yaml:2: wirte: is not a known key\n {2}did you mean write\?/],
  ["read:\n  - ~/\n  - notes\n", /config\.yaml:3: read\[1\]: must start with \/ or ~\//],
  ["read: ~/missing\n", /config\.yaml:1: read\[0\]: ~\/missing does not exist/],
  ["yolo: true\nnet:\n  - npm\n  - https://example.com/x\n", /config\.yaml:4: net\[1\]: .*example\.com/],
  ["net: [none, npm]\n", /config\.yaml:1: net: none: does not go with npm/],
  ["port: 70000\n", /config\.yaml:1: port\[0\]: /],
  ["allow: clipbord\n", /config\.yaml:1: allow\[0\]: clipbord: /],
])(
  "a mistake in a config stops the launch, and is given by file, line and key (%#)",
  async ([text, said], { world, project }) => {
    world.home.write({ [CONFIG]: text });
    const { exitCode, stderr } = await confined(project, "true", MAY_FAIL);
    expect(stderr).toMatch(said);
    expect([exitCode, world.home.has("proj.1")]).toEqual([125, false]);
  },
);

test("a project narrows the network without approval, and cannot widen it", async ({ world, project }) => {
  project.write({ ".confine.yaml": "net: a.example.com\n" });
  expect(await networkOf(project)).toContain("a.example.com");
  world.home.write({ [CONFIG]: "net: '*.example.com'\n" });
  expect(await networkOf(project)).toContain("a.example.com");
  for (const wider of ["open", "example.org", "agent"]) {
    project.write({ ".confine.yaml": `net: ${wider}\n` });
    expect(await networkOf(project, "claude")).toMatch(/^[^,]*\*\.example\.com[^,]*$/);
  }
  project.write({ ".confine.yaml": "net: example.org\n" });
  await project.run("confine", "--trust", "--force");
  expect(await networkOf(project)).toContain("example.org");
  expect(await networkOf(project, "--net", "none")).toContain("none");
});

test("what a project widens counts only for the content and the paths that were approved", async ({
  world,
  project,
}) => {
  world.home.write({ "data/file": "data\n", "keys/file": "key\n", linked: { link: "data" } });
  project.write({ ".confine.yaml": "read: ../linked\n" });
  const canRead = async (name) =>
    (await inPlace(project, `cat ${world.home.path}/${name}/file`, MAY_FAIL)).exitCode === 0;
  expect((await inPlace(project, "true")).stderr).toContain("confine --trust");
  expect(await canRead("data")).toBe(false);
  expect((await project.run("confine", "--trust", MAY_FAIL)).stderr).toMatch(/read: .*data\n.*\n.*--force/);
  expect(await canRead("data")).toBe(false);

  await project.run("confine", "--trust", "--force");
  expect(await canRead("data")).toBe(true);
  project.write({ ".confine.yaml": "read: ../linked # the same\n" });
  expect(await canRead("data")).toBe(false);

  await project.run("confine", "--trust", "--force");
  await world.home.run("ln", "-sfn", "keys", "linked");
  expect(await canRead("keys")).toBe(false);
});

test("an approval shows and covers a socket and a variable that are not there yet", async ({ world, project }) => {
  project.write({ ".confine.yaml": "socket: db.sock\nenv: LATER_TOKEN\n" });
  expect((await project.run("confine", "--trust", "--force")).stderr).toMatch(/socket: .*db\.sock\n.*env: LATER_TOKEN/);
  expect((await inPlace(project, "true")).stderr).toBe("");
  const sockets = async () => (await project.run("confine", "--explain")).stdout.match(/^ +socket .*\.sock /gm) ?? [];
  for (const path of [`${project.path}/db.sock`, `${world.path}/other.sock`]) await serve({ path });
  expect(await sockets()).toEqual([expect.stringContaining("db.sock")]);
  await project.run("ln", "-sf", `${world.path}/other.sock`, "db.sock");
  expect(await sockets()).toEqual([]);
});

test.for([
  [{ [CONFIG]: { link: "moved" } }, /config\.yaml: is a link that leads nowhere/],
  [{ ".config/confine": { link: "moved" } }, /confine: is a link that leads nowhere/],
  [{ ".config/confine/config.yml": "net: none\n" }, /config\.yml: .*\n.*rename it to config\.yaml/],
  [{ "proj/.confine.yml": "net: none\n" }, /rename it to \.confine\.yaml/],
])("what is meant as a config is not passed over (%#)", async ([files, said], { world, project }) => {
  world.home.write(files);
  const { exitCode, stderr } = await confined(project, "true", MAY_FAIL);
  expect([exitCode, stderr]).toEqual([125, expect.stringMatching(said)]);
});

test("the advice on a closed host keeps the hosts that a config opens", async ({ world, project }) => {
  world.home.write({ [CONFIG]: "net: agent npm\n" });
  const advice = async (...args) => (await project.run("confine", "--why", "https://pypi.org", ...args)).stdout;
  expect(await advice("claude")).toMatch(/--net agent,npm,pypi$/);
  expect(await advice("true")).toMatch(/--net npm,pypi$/);
  expect(await advice("--net", "go")).toMatch(/--net pypi$/);
  expect(await advice("--lockdown", "claude")).toMatch(/--net agent,pypi \(without the lockdown\)$/);
});

test("a mistyped option is named before a fork is made or set up", async ({ world, project }) => {
  world.home.write({ [CONFIG]: "setup: touch made\n" });
  for (const wrong of ["--port=0", "--net=nmp", "--net=agent", "--allow=clipbord"]) {
    const { exitCode, stderr } = await confined(project, "true", wrong, MAY_FAIL);
    expect([exitCode, stderr]).toEqual([125, expect.not.stringMatching(/fork|setting up/)]);
  }
});

test.skipIf(lacks("script"))("on a terminal the user is asked once about a project's file", async ({ project }) => {
  const answer = async (typed) => {
    const asking = project.run("script", "-qec", "confine -d . sh -c 'echo got $NAME.'", "/dev/null", {
      stdio: "pipe",
    });
    asking.stdout.on("data", (text) => /\[y\/N\]/.test(text) && asking.stdin.write(`${typed}\n`));
    return (await asking).stdout;
  };
  project.write({ ".confine.yaml": 'env: "NAME=first\\e[2J"\n' });
  expect(await answer("")).toMatch(/env: 'NAME=first\\x1b\[2J'.*got \./s);
  expect(await answer("y")).toMatch(/^[^?]*got \./);
  project.write({ ".confine.yaml": "env: NAME=second\n" });
  expect(await answer("y")).toMatch(/\?.*got second\./s);
  expect(await answer("n")).toMatch(/^got second\./);
});

test("a project cannot name a program of the host or define a secret", async ({ project }) => {
  for (const text of ["secrets:\n  KEY: {command: [id]}\n", "guard: id\n", "bridges:\n  open: {program: id}\n"]) {
    project.write({ ".confine.yaml": text });
    const { stderr } = await project.run("confine", "--trust", "--force", MAY_FAIL);
    expect(stderr).toMatch(/\.confine\.yaml:1: \w+: can stand only in your own config/);
  }
});

test("a run cannot lift its project's narrowing for the next one", async ({ project }) => {
  project.write({ ".confine.yaml": "net: none\n" });
  await confined(project, "rm .confine.yaml");
  expect(await networkOf(project.at("../proj.1"))).toContain("none");
  await inPlace(project, "rm .confine.yaml");
  expect(await networkOf(project)).toContain("none");
  fs.rmSync(`${project.path}/.confine.yaml`);
  expect(await networkOf(project)).toContain("open");
});

test("--lockdown leaves the agent's hosts, and ignores bridges, hooks and the project's file", async ({
  world,
  project,
}) => {
  world.home.write({ [CONFIG]: "net: agent, npm\nallow: ssh\nhooks: {a: /bin/false}\nsetup: exit 1\n" });
  project.write({ ".confine.yaml": "not: [valid\n" });
  const { stdout } = await project.run("confine", "--lockdown", "--explain", "claude");
  expect(stdout).toContain("api.anthropic.com");
  expect(stdout).not.toMatch(/^(bridges|hooks|setup)|^network.*npm/m);
  expect((await confined(project, 'echo "$BROWSER."', "--lockdown")).stdout).toBe(".");
  for (const stray of ["--net=npm", "--allow=ssh", "--port=80"]) {
    const { stderr } = await project.run("confine", "--lockdown", stray, "true", MAY_FAIL);
    expect(stderr).toContain("does not go with --lockdown");
  }
});

test("a project's lockdown opens nothing that the user has closed", async ({ world, project }) => {
  world.home.write({ [CONFIG]: "net: npm\n" });
  project.write({ ".confine.yaml": "lockdown: true\n" });
  expect(await networkOf(project, "claude")).toContain("none");
});

onEachTier((test) => {
  test("setup runs confined, once in each fork, and leaves the command's streams alone", async ({ world, project }) => {
    const script = `echo noise; cat; echo ran >> setup.log; touch ${project.path}/escaped || true`;
    world.home.write({ [CONFIG]: `setup: ${script}\n` });
    const first = await confined(project.at("src"), "cat - ../setup.log", { input: "input\n" });
    expect(first.stdout).toBe("input\nran");
    expect(first.stderr).toContain("noise");
    expect((await confined(project, "cat setup.log", "-n", "1")).stdout).toBe("ran");
    await project.run("fsfork");
    expect((await confined(project, "cat setup.log", "-n", "2")).stdout).toBe("ran");
    await inPlace(project, "true");
    expect([project.has("escaped"), project.has("setup.log")]).toEqual([false, false]);
  });
});

test("an interrupted setup ends confine as an interrupt", async ({ world, project }) => {
  world.home.write({ [CONFIG]: "setup: kill -INT $$\n" });
  const { exitCode, stdout, stderr } = await confined(project, "echo started", MAY_FAIL);
  expect([exitCode, stdout, stderr]).toEqual([130, "", expect.stringContaining("setup: was interrupted")]);
});

test("where setup fails the command does not run, and setup is tried again", async ({ world, project }) => {
  world.home.write({ [CONFIG]: "setup: test -e tried || { touch tried; exit 3; }\n" });
  const failed = await confined(project, "echo started", MAY_FAIL);
  expect([failed.exitCode, failed.stdout]).toEqual([125, ""]);
  expect(failed.stderr).toContain("setup: ended with status 3");
  expect((await confined(project, "echo started", "-n", "1")).stdout).toBe("started");
  expect((await confined(project, "ls", "--no-setup")).stdout).not.toContain("tried");
});
