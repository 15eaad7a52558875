import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { connect } from "node:net";
import fc from "fast-check";
import { expect } from "vitest";
import { Store } from "../../packages/store/src/store.ts";
import { hostProgram, until } from "../bridges/user.ts";
import { readTree } from "../fixtures/files.ts";
import { rounds } from "../fixtures/rounds.ts";
import { test } from "../fixtures/world.ts";
import { startUi, tokenOf } from "./server.ts";

test("a link works once, and a newer one shuts out whoever used it", async ({ project }) => {
  const { server, link, send, enter, newLink } = await startUi(project);
  for (const wrong of ["", "guess"]) expect((await send("/api/enter", wrong)).status).toBe(401);
  expect((await send("/api/projects", tokenOf(link))).status).toBe(401);
  const first = await enter();
  expect((await send("/api/enter", tokenOf(link))).text).toContain("has been used already");
  expect(await first.call("projects")).toMatchObject([{ name: "proj" }]);
  const { stdout: commandLines } = await project.run("ps", "-ww", "e", "--pid", server.pid, "--ppid", server.pid);
  expect(commandLines).toContain("ui-worker");
  for (const word of [tokenOf(link), first.secret]) expect(commandLines).not.toContain(word);

  const second = await enter(await newLink());
  await expect(first.call("projects")).rejects.toThrow("not signed in");
  expect(await second.call("sessions")).toEqual([]);
  server.kill();
  expect((await server).stderr).toContain("a link was opened twice");
});

test("even with the secret, a request needs the page's Host and Origin, and a bounded body", async ({ project }) => {
  const { origin, send, enter } = await startUi(project);
  const { secret, call } = await enter();
  const statusWith = async (headers) => (await send("/api/projects", secret, {}, headers)).status;
  expect(await statusWith({})).toBe(200);
  expect(await statusWith({ host: `other.invalid:${new URL(origin).port}` })).toBe(403);
  for (const other of ["http://127.0.0.1:1", "null", ""]) expect(await statusWith({ origin: other })).toBe(403);
  expect(await statusWith({ "content-length": `${2 ** 26}` })).toBe(413);
  expect(await statusWith({ "transfer-encoding": "chunked" })).toBe(413);
  for (const path of ["/api/projects", "/ui-worker.cjs"])
    expect((await send(path, secret, {}, {}, "GET")).status).toBe(404);
  await expect(call("constructor")).rejects.toThrow("no such request");
  await expect(call("forkState", { fork: 1 })).rejects.toThrow("wrong form");

  const { text, headers } = await send("/", "", {}, {}, "GET");
  expect(text).not.toContain("proj");
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
});

test("a confined command reaches the port, and gets no data", async ({ project }) => {
  const { origin, enter } = await startUi(project);
  const ask = `fetch("${origin}/api/projects", { method: "POST", headers: { origin: "${origin}" }, body: "{}" })`;
  const { stdout } = await project.run(
    "confine",
    "node",
    "-e",
    `${ask}.then((reply) => reply.text()).then(console.log)`,
  );
  expect(JSON.parse(stdout)).toEqual({ problem: ["This tab is not signed in."] });
  expect(await (await enter()).call("projects")).toMatchObject([{ forks: [{ name: "proj.1" }] }]);
});

test("idle connections make way for the user", async ({ project }) => {
  const { origin, enter } = await startUi(project);
  const idle = [];
  while (idle.length < 250) {
    idle.push(connect(Number(new URL(origin).port), "127.0.0.1").on("error", () => {}));
    await once(idle.at(-1).resume(), "connect");
  }
  await until(() => idle[0].destroyed);
  expect(await (await enter()).call("sessions")).toEqual([]);
  for (const socket of idle) socket.destroy();
});

test("the page can name only what the server has listed", async ({ world, project, fork }) => {
  world.home.write({ "private.txt": "private words\n" });
  fork.write({ link: { link: `${world.home.path}/private.txt` } });
  await project.run("confine", "--new-profile", "dev", "claude");
  const snapshot = (await project.run("snapshot")).stdout.replace(/.*\//, "");
  const { call } = await (await startUi(project)).enter();
  const [{ ticket, forks }] = await call("projects");
  const { comparison, files } = await call("forkChanges", { fork: forks[0].ticket, all: false, isGlance: false });
  const diff = (key: string) => call("diff", { comparison, key, proof: files[0].proof, isWholeFile: true });
  expect((await diff("link")).hunks).toContain(`+${world.home.path}/private.txt`);
  for (const key of ["README.md", "../private.txt"]) await expect(diff(key)).rejects.toThrow("did not list that");
  for (const other of [fork.path, ticket]) await expect(call("loss", { fork: other })).rejects.toThrow("did not list");
  await expect(call("restore", { project: ticket, snapshot, keys: ["../x"] })).rejects.toThrow("wrong form");
  await expect(call("readFile", { name: "dev", file: "../profile.json" })).rejects.toThrow("is not a file of this");
});

test("a folder that has become a link, or a file a FIFO, is not read through", async ({ world, project, fork }) => {
  world.home.write({ "private/main.js": "private words\n" });
  const snapshot = (await project.run("snapshot")).stdout.replace(/.*\//, "");
  const { call } = await (await startUi(project)).enter();
  const [{ ticket, forks }] = await call("projects");
  async function hunksIn({ comparison, files }): Promise<string> {
    const diffs = files.map(({ key, proof }) => call("diff", { comparison, key, proof, isWholeFile: true }));
    return (await Promise.all(diffs)).map(({ hunks }) => hunks).join("");
  }
  const swap = "rm -r src README.md; ln -s ../private src; mkfifo README.md";
  await fork.sh(swap);
  const inFork = await hunksIn(await call("forkChanges", { fork: forks[0].ticket, all: false, isGlance: false }));
  await project.sh(swap);
  const inProject = await hunksIn(await call("snapshotChanges", { project: ticket, from: null, to: snapshot }));
  expect(inFork).toMatch(/-# proj.*\+\.\.\/private.*-three/s);
  expect(inProject).toContain("+three");
  expect(inFork + inProject).not.toContain("private words");
});

test("applying everything refuses a file that came after the review", async ({ project, fork }) => {
  fork.write({ "seen.txt": "seen\n" });
  const { call } = await (await startUi(fork)).enter();
  const [{ forks }] = await call("projects");
  const { comparison, files } = await call("forkChanges", { fork: forks[0].ticket, all: false, isGlance: false });
  const reviewed = files.map(({ key, stamp }) => [key, stamp]);
  fork.write({ "unseen.txt": "unseen\n" });
  await expect(call("apply", { comparison, reviewed, isEverything: true })).rejects.toThrow(/differ:\nunseen.txt$/);
  expect(project.has("seen.txt")).toBe(false);
  await call("apply", { comparison, reviewed, isEverything: false });
  expect([project.has("seen.txt"), project.has("unseen.txt")]).toEqual([true, false]);
});

test("a restore that waits holds up nothing else, even for a project that is gone", async ({ world, project }) => {
  const snapshot = (await project.run("snapshot")).stdout.replace(/.*\//, "");
  const { call } = await (await startUi(project)).enter();
  const [{ ticket }] = await call("projects");
  await world.run("rm", "-r", project.path);
  let restore: Promise<unknown>;
  await Store.with({ source: project.path, store: `${world.home.path}/backups-proj` }, (store) =>
    store.locked(async () => {
      restore = call("restore", { project: ticket, snapshot, keys: [] });
      expect(await call("projects")).toMatchObject([{ name: "proj", exists: false, hasStore: true }]);
      expect(await call("beforeWipe", { project: ticket })).toBe(snapshot);
    }),
  );
  expect(await restore).toMatchObject({ isWhole: true });
  expect(project.read("README.md")).toBe("# proj\n");
});

test("a launch runs the profile in the first terminal that opens, and names stay text", async ({ world }) => {
  const project = world.home.at("it's $(echo a); b");
  mkdirSync(project.path);
  hostProgram(world, "broken-terminal", "exit 1");
  hostProgram(world, "xdg-terminal-exec", 'exec "$@"');
  hostProgram(world, "claude", "echo ran >ran.txt");
  await project.run("confine", "--new-profile", "dev", "claude");
  const { call } = await (await startUi(project, { WAYLAND_DISPLAY: "none", TERMINAL: "broken-terminal" })).enter();
  const [{ ticket }] = await call("projects");
  await expect(call("launch", { name: "dev", project: ticket, fork: "a/b" })).rejects.toThrow("name of a fork");
  expect(await call("launch", { name: "dev", project: ticket, fork: "`id` 'x" })).toMatchObject({ isOpened: true });
  await until(async () => (await call("sessions"))[0]?.outcome === "ok");
  expect(world.at(`${project.path}.\`id\` 'x`).read("ran.txt")).toBe("ran\n");
  expect(readdirSync(`${world.home.path}/.local/state/confine`).join()).not.toContain("launch");
});

test("a broken recipe stops only what needs recipes", async ({ world, project, fork }) => {
  fork.write({ "new.js": "new\n" });
  const { call } = await (await startUi(project)).enter();
  world.home.write({ ".config/paddock/agents/mine.yaml": "program: [" });
  const [{ forks }] = await call("projects");
  const { files } = await call("forkChanges", { fork: forks[0].ticket, all: false, isGlance: false });
  expect(files.map(({ key }) => key)).toEqual(["new.js"]);
  await expect(call("profiles")).rejects.toThrow("mine.yaml");
});

test("a stamp holds for one earlier side alone", async ({ project, fork }) => {
  fork.write({ "README.md": "# first\n" });
  const { call } = await (await startUi(project)).enter();
  const [{ forks }] = await call("projects");
  const { files, comparison } = await call("forkChanges", { fork: forks[0].ticket, all: false, isGlance: false });
  await fork.sh("echo '# other' >README.md; fsdiff --apply; echo '# first' >README.md");
  const request = { comparison, reviewed: [[files[0].key, files[0].stamp]], isEverything: false };
  await expect(call("apply", request)).rejects.toThrow("has changed since it was shown");
  expect(project.read("README.md")).toBe("# other\n");
});

test("any request gets an answer or a problem in words, and changes nothing", async ({ project, fork }) => {
  fork.write({ "new.js": "new\n" });
  await project.run("snapshot");
  const ui = await startUi(project);
  const { call, secret } = await ui.enter();
  const [{ forks, ticket }] = await call("projects");
  const listing = { fork: forks[0].ticket, all: false, isGlance: false };
  const { files, comparison } = await call("forkChanges", listing);
  const [{ name: snapshot }] = (await call("timeline", { project: ticket })).snapshots;
  const right = {
    forkChanges: listing,
    diff: { comparison, key: "new.js", proof: files[0].proof, isWholeFile: false },
    apply: { comparison, reviewed: [["new.js", "stale"]], isEverything: false },
    discard: { fork: forks[0].ticket, stamp: "stale" },
    snapshotChanges: { project: ticket, from: null, to: snapshot },
    restorePlan: { project: ticket, snapshot, keys: ["src"] },
    readFile: { name: "none", file: "confine.yaml" },
    answer: { id: "none", answer: "no" },
  };
  const words = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("", "..", "../x", "/", "a\0b", "x".repeat(300), ticket),
  );
  const values = fc.oneof(words, fc.jsonValue(), fc.array(words), fc.array(fc.tuple(words, words)));
  const before = [readTree(project.path), readTree(fork.path)];
  const trial = fc.asyncProperty(fc.constantFrom(...Object.keys(right)), fc.nat(), values, async (name, at, value) => {
    const keys = Object.keys(right[name]);
    const body = at % 8 === 0 ? value : { ...right[name], [keys[at % keys.length]]: value };
    const { status, text } = await ui.send(`/api/${name}`, secret, body);
    expect(status).toBe(200);
    expect(String(JSON.parse(text).problem)).not.toMatch(
      /cut short|TypeError|RangeError|Cannot read|\bat \S+ \(|report/,
    );
  });
  await fc.assert(trial, { numRuns: rounds(100) });
  expect([readTree(project.path), readTree(fork.path)]).toEqual(before);
});
