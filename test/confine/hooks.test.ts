import * as fs from "node:fs";
import { expect } from "vitest";
import { test } from "../fixtures/world.ts";
import { inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

async function giveHook(world, project, script: string) {
  world.home.write({
    "hooks/prepare": `#!/bin/sh\n${script}\n`,
    ".config/confine/config.yaml": "hooks:\n  db: ~/hooks/prepare\n",
  });
  await project.run("confine", "--trust", "--force");
}
const answering = (answer) => `cat <<'END'\n${JSON.stringify(answer)}\nEND`;

onEachTier((test) => {
  test("a hook reads the launch, and its variables, files and mounts reach the command", async ({ world, project }) => {
    world.write({ "data/rows": "rows\n", "out/.keep": "" });
    const mounts = [{ path: `${world.path}/data` }, { path: `${world.path}/out`, write: true }];
    const answer = { env: { DB_PASSWORD: "a b\nc" }, files: { KUBECONFIG: "cluster\n" }, mounts };
    await giveHook(world, project, `cat > ~/launch.json; echo noise >&2; ${answering(answer)}`);
    const script = `echo "$DB_PASSWORD"; cat $KUBECONFIG $1/data/rows; touch $1/out/made; ! touch $1/data/made 2>&-; echo $KUBECONFIG`;
    const { stdout, stderr } = await project.run("confine", "sh", "-ec", script, "sh", world.path);
    const lines = stdout.split("\n");
    expect(fs.existsSync(lines.pop())).toBe(false);
    expect(lines).toEqual(["a b", "c", "cluster", "rows"]);
    expect([world.has("out/made"), world.has("data/made")]).toEqual([true, false]);
    expect(stderr).not.toMatch(/noise|DB_PASSWORD/);
    expect(JSON.parse(world.home.read("launch.json"))).toMatchObject({ format: 1, hook: "db", project: project.path });
  });
});

test("a hook runs only as approved, from a copy", async ({ world, project }) => {
  await giveHook(world, project, 'echo "$0" > ~/ran; echo {}');
  await inPlace(project, "true");
  expect(world.home.read("ran")).toMatch(/state\/confine\/private\/.*\/prepare\n/);
  fs.rmSync(`${world.home.path}/ran`);
  fs.appendFileSync(`${world.home.path}/hooks/prepare`, "# changed\n");
  for (const args of [["true"], ["--try-hook", "db"]]) {
    const { exitCode, stderr } = await project.run("confine", ...args, MAY_FAIL);
    expect(stderr).toMatch(/hook db: .* is not approved\n.*confine --trust/);
    expect([exitCode, world.home.has("ran")]).toEqual([125, false]);
  }
  expect((await project.run("confine", "--explain")).stdout).toContain("hooks/prepare");
});

test.for([
  ["echo {}; exit 3", /ended with 3\n.*hook-db\.log/],
  ["echo hunter2", /^confine: hook db: the answer is not JSON\n[^2]*$/],
  ["echo '[]'", /is not a JSON object/],
  ["yes", /printed more than 1\.0 MiB/],
  [answering({ envs: {} }), /envs: is not a known key\n.*env\?/],
  [answering({ env: { LD_PRELOAD: "x" } }), /env\.LD_PRELOAD: is a reserved name/],
  [answering({ files: { https_proxy: "x" } }), /files\.https_proxy: is a reserved name/],
  [answering({ files: { "../x": "x" } }), /is not the name of a variable/],
  [answering({ env: { A: "x" }, files: { A: "x" } }), /sets A, which is set already/],
  [answering({ mounts: [{ path: "data" }] }), /must be an absolute path/],
  ['echo "{\\"mounts\\": [{\\"path\\": \\"$HOME\\"}]}"', /overlaps .*proj/],
  ['echo "{\\"mounts\\": [{\\"path\\": \\"$HOME/.config\\"}]}"', /overlaps .*\.config\/confine/],
  ['ln -s proj/src ~/link; echo "{\\"mounts\\": [{\\"path\\": \\"$HOME/link\\"}]}"', /proj\/src overlaps/],
])("a hook's fault stops the launch (%#)", async ([script, said], { world, project }) => {
  await giveHook(world, project, script);
  const { exitCode, stderr } = await project.run("confine", "true", MAY_FAIL);
  expect(stderr).toMatch(said);
  expect([exitCode, world.home.has("proj.1")]).toEqual([125, false]);
});

test("a hook that hangs is ended after 30 seconds, with what it started", async ({ world, project }) => {
  await giveHook(world, project, "sleep 300 & echo $! > ~/pid; wait");
  expect((await project.run("confine", "true", MAY_FAIL)).stderr).toContain("gave no answer in 30 seconds");
  const state = async () =>
    (await world.run("ps", "-o", "stat=", "-p", world.home.read("pid").trim(), MAY_FAIL)).stdout;
  await expect.poll(state).toMatch(/^Z?$/);
});

test("a hook can be tried, and an answer checked, without a launch or a value shown", async ({ world, project }) => {
  const answer = { env: { TOKEN: "hunter2" } };
  await giveHook(world, project, answering(answer));
  const tried = await project.run("confine", "--try-hook", "db");
  const checked = await project.run("confine", "--check-answer", "-", { input: `\ufeff${JSON.stringify(answer)}\r\n` });
  expect([tried.stdout, checked.stdout]).toEqual(["variable  TOKEN  7 bytes", "variable  TOKEN  7 bytes"]);
  const refused = await project.run("confine", "--check-answer", "-", { input: '{"env": {"PATH": ""}}', ...MAY_FAIL });
  expect(refused.stderr).toContain("reserved");
  expect((await project.sh("yes | confine --check-answer -", MAY_FAIL)).stderr).toContain("larger than 1 MiB");
  expect(world.home.has("proj.1")).toBe(false);
});
