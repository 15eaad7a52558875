import * as fs from "node:fs";
import { expect } from "vitest";
import { confined, inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

/** Writes files in the home. Those that start with `#!` can be run. Returns options that put `folders` on PATH. */
function install(world, files, ...folders: string[]) {
  world.home.write(files);
  for (const [name, text] of Object.entries(files))
    if (text.startsWith?.("#!")) fs.chmodSync(`${world.home.path}/${name}`, 0o755);
  return { env: { PATH: [...folders.map((folder) => `${world.home.path}/${folder}`), world.env.PATH].join(":") } };
}

/** A program that prints a file, found from its own real place. */
const printing = (path: string) => `#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/${path}"\n`;

/** Those of some files of the home that a confined command can read. */
async function readable(world, project, names: string[], options) {
  const script = `for name in ${names.join(" ")}; do if cat ${world.home.path}/$name >/dev/null 2>&1; then echo $name; fi; done`;
  expect((await project.sh(script)).stdout.split("\n")).toEqual(names);
  return (await confined(project, script, options)).stdout;
}

onEachTier((test) => {
  test("nvm, pyenv and rustup work, less their token files", async ({ world, project }) => {
    const tokens = [
      ".nvm/versions/node/v1/etc/npmrc",
      ".nvm/versions/node/v2/etc/npmrc",
      ".nvm/.npmrc",
      ".cargo/credentials.toml",
    ];
    const files = {
      ".nvm/versions/node/v1/bin/npm1": { link: "../lib/node_modules/npm/cli" },
      ".nvm/versions/node/v1/lib/node_modules/npm/cli": printing("../data"),
      ".nvm/versions/node/v1/lib/node_modules/data": "nvm ",
      ".pyenv/shims/python1": printing("../versions/1/data"),
      ".pyenv/versions/1/data": "pyenv ",
      ".cargo/bin/cargo1": "#!/bin/sh\nmkdir ~/.cargo/registry/index; cat ~/.rustup/toolchains/data",
      ".rustup/toolchains/data": "rustup",
      ...Object.fromEntries(tokens.map((name) => [name, "token"])),
    };
    const options = install(world, files, ".nvm/versions/node/v1/bin", ".pyenv/shims", ".cargo/bin");
    expect((await inPlace(project, "npm1; python1; cargo1", options)).stdout).toBe("nvm pyenv rustup");
    expect(await readable(world, project, tokens, options)).toBe("");
    await inPlace(project, "! touch ~/.rustup/new ~/.pyenv/shims/new", options);
  });

  test("what the links in ~/.local/bin point to works, and the rest of ~/.local is closed", async ({
    world,
    project,
  }) => {
    const files = {
      ".local/bin/native": { link: "../share/claude/versions/1" },
      ".local/share/claude/versions/1": "#!/bin/sh\necho native",
      ".local/bin/pipx1": { link: "../share/pipx/venvs/tool/bin/tool" },
      ".local/share/pipx/venvs/tool/bin/tool": printing("../lib/data"),
      ".local/share/pipx/venvs/tool/pyvenv.cfg": "",
      ".local/share/pipx/venvs/tool/lib/data": "pipx\n",
      ".local/bin/global": { link: "../../.npm-global/lib/node_modules/tool/bin/cli" },
      ".npm-global/lib/node_modules/tool/bin/cli": printing("../data"),
      ".npm-global/lib/node_modules/tool/data": "npm\n",
      ".npm-global/etc/npmrc": "token",
      ".local/share/keyrings/login": "key",
      ".local/bin/keys.txt": "key",
      ".local/bin/key": { link: "../share/keyrings/login" },
    };
    const options = install(world, files, ".local/bin");
    expect((await inPlace(project, "native; pipx1; global", options)).stdout).toBe("native\npipx\nnpm");
    expect(
      await readable(
        world,
        project,
        [".local/bin/keys.txt", ".local/share/keyrings/login", ".npm-global/etc/npmrc"],
        options,
      ),
    ).toBe("");
  });

  test("PATH opens neither the home, nor the source, nor another project", async ({ world, project }) => {
    const secrets = ["notes", "proj/bin/tool", "other/lib/code", "other/.git/config", "Downloads/tax.pdf", "bin/.env"];
    const files = {
      ...Object.fromEntries(secrets.map((name) => [name, "secret"])),
      "proj/bin/tool": '#!/bin/sh\necho "$0"',
      "other/bin/other": "#!/bin/sh\necho other",
      "Downloads/fetched": "#!/bin/sh\necho fetched",
      "bin/mine": "#!/bin/sh\necho mine",
    };
    const options = install(world, files, "", "..", "proj/bin", "other/bin", "Downloads", "bin");
    const { stdout } = await confined(project, "tool; other; fetched; mine", options);
    expect(stdout).toBe(`${project.path}.1/bin/tool\nother\nfetched\nmine`);
    expect(await readable(world, project, secrets, options)).toBe("");
  });

  test("a link that a run leaves on PATH opens nothing", async ({ world, project }) => {
    const options = install(
      world,
      { "private/bin/deploy": "#!/bin/sh\necho secret" },
      "proj/tools",
      "proj/node_modules/.bin",
    );
    const script = `ln -s ${world.home.path}/private/bin tools; mkdir -p node_modules/.bin; ln -s $PWD/tools/deploy node_modules/.bin`;
    await inPlace(project, script, options);
    expect((await project.run("deploy", options)).stdout).toBe("secret");
    expect((await project.run("confine", "-d", ".", "deploy", { ...options, ...MAY_FAIL })).stdout).toBe("");
  });
});
