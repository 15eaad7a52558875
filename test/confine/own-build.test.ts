import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { checkout, test } from "../fixtures/world.ts";

const SETTINGS = /^(npm_config_(registry|cafile)|(https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;

test("three forks of this repository each install, build and pass unit tests", { timeout: 900_000 }, async ({
  world,
}) => {
  const project = world.home.at("paddock");
  const files = execFileSync("git", ["ls-files", "-zco", "--exclude-standard"], { cwd: checkout, encoding: "utf8" });
  for (const name of files.split("\0").filter((file) => file && fs.existsSync(join(checkout, file)))) {
    fs.cpSync(join(checkout, name), join(project.path, name), { verbatimSymlinks: true });
  }
  await project.git("init", "-q");
  await project.commit();

  // The packages come from whichever registry this machine is set up for.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => SETTINGS.test(name)));
  env.NPM_CONFIG_USERCONFIG = process.env.NPM_CONFIG_USERCONFIG ?? join(homedir(), ".npmrc");
  const runs = await Promise.all(
    [1, 2, 3].map(() =>
      project.run("confine", "make", "unit", "ARGS=packages/patch packages/sys", { env: { ...env, NO_COLOR: "1" } }),
    ),
  );

  for (const { stdout, stderr } of runs) {
    expect(stdout).toMatch(/Tests +\d+ passed \(/);
    expect(stderr).toContain("is unchanged");
  }
  for (const number of [1, 2, 3])
    expect(world.home.has(`paddock.${number}/packages/confine/dist/confine.cjs`)).toBe(true);
  expect(project.has("node_modules")).toBe(false);
});
