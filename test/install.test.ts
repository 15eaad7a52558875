import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readTree } from "./fixtures/files.ts";
import { copyCheckout, packageManagerEnv } from "./fixtures/registry.ts";
import { checkout, makeProject, makeWorld } from "./fixtures/world.ts";

const { version, bin } = JSON.parse(fs.readFileSync(join(checkout, "package.json"), "utf8"));
const commands = Object.keys(bin);
const world = makeWorld();
const env = packageManagerEnv();
const staged = join(world.path, "stage d/opt/paddock");
const npmInstall = (prefix: string, what: string) =>
  world.run("npm", "install", "-g", "--prefix", prefix, what, { env });

// Everything is installed from a copy of the checkout, which is gone by the time that the commands run.
beforeAll(async () => {
  const copy = world.at("checkout");
  await copyCheckout(copy);
  await copy.run("make", "install", "dist", `DESTDIR=${world.path}/stage d`, "PREFIX=/opt/paddock", { env });
  await copy.run("make", "install", { env });
  await npmInstall("from-git", `git+file://${copy.path}`);
  fs.renameSync(join(copy.path, "dist"), join(world.path, "dist"));
  fs.rmSync(copy.path, { recursive: true });
}, 600_000);
afterAll(() => world.remove(), 120_000);

async function expectRoundTrip(...prefixes: string[]) {
  const own = makeWorld();
  try {
    const project = await makeProject(own);
    for (let n = 0; n < 1200; n++) project.write({ [`many/${n}`]: "" });
    const PATH = [...prefixes.map((prefix) => join(prefix, "bin")), dirname(process.execPath), "/usr/bin", "/bin"].join(
      ":",
    );
    await project.sh("snapshot; confine sh -c 'echo agent > README.md'; fsdiff ../proj.1 | git apply; fsfork --prune", {
      env: { PATH },
    });
    expect([project.read("README.md"), project.has("../proj.1")]).toEqual(["agent\n", false]);
    // These two load vmctl's chunks and its assets.
    await project.sh("vmctl init -y; vmctl config check; vmctl bundles | grep nodejs", { env: { PATH } });
  } finally {
    own.remove();
  }
}

test("make install honours DESTDIR and PREFIX, with man pages and completion", async () => {
  await expectRoundTrip(staged);
  const shared = commands.flatMap((name) => [
    `man/man1/${name}.1`,
    `bash-completion/completions/${name}`,
    `zsh/site-functions/_${name}`,
  ]);
  expect(Object.keys(readTree(join(staged, "share")))).toEqual(
    expect.arrayContaining([...shared, "man/man5/fsfork.5", "man/man5/vmctl.5", "man/man1/vmctl-run.1"]),
  );
});

test("make uninstall removes what make install put in ~/.local, and nothing else", async () => {
  const local = world.home.at(".local");
  local.write({ "bin/mine": "" });
  expect((await local.run("bin/fsfork", "--version")).stdout).toBe(`fsfork ${version}`);
  await world.run("make", "-C", checkout, "uninstall");
  expect(Object.keys(readTree(local.path, { skip: ["pnpm"] }))).toEqual(["bin/mine"]);
});

test("npm installs the tarball", async () => {
  await npmInstall("from-tarball", `./dist/paddock-${version}.tgz`);
  await expectRoundTrip(join(world.path, "from-tarball"));
  expect(world.has("from-tarball/share/man/man1/confine.1")).toBe(true);
});

test("npm installs the git URL", () => expectRoundTrip(join(world.path, "from-git")));

test("npm installs each command's own tarball, which needs no other", async () => {
  for (const name of commands) {
    await npmInstall(`only-${name}`, `./dist/${name}-${version}.tgz`);
    expect(fs.readdirSync(join(world.path, `only-${name}/bin`))).toEqual([name]);
  }
  await expectRoundTrip(...commands.map((name) => join(world.path, `only-${name}`)));
});
