import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { forEachTierAndUser } from "./each-user.ts";
import { serveRegistry } from "./registry.ts";

const MANIFEST = {
  dependencies: { greeter: "1.0.0" },
  scripts: { build: "greet > built.txt" },
  pnpm: { onlyBuiltDependencies: ["greeter"] },
};

/** Installs the pnpm that the Makefile uses into a world's home, as `npm install --global` would. */
function installPnpm(world): void {
  const find = ["--yes", "--prefer-offline", "--package=pnpm@10", "--call", "command -v pnpm"];
  const program = fs.realpathSync(execFileSync("npx", find, { cwd: world.path, encoding: "utf8" }).trim());
  const prefix = world.home.at("npm-global");
  fs.cpSync(dirname(dirname(program)), join(prefix.path, "lib/node_modules/pnpm"), { recursive: true });
  prefix.write({ "bin/pnpm": { link: "../lib/node_modules/pnpm/bin/pnpm.cjs" } });
  world.env.PATH = world.env.PATH.replace(":", `:${prefix.path}/bin:`);
}

forEachTierAndUser(lacks("npm"), (test) => {
  test.for([
    ["npm", "npm ci --offline"],
    ["pnpm", "pnpm install --offline --frozen-lockfile"],
  ])(
    "%s installs from the user's registry, and next time from its cache",
    async ([tool, again], { world, project, work }) => {
      const registry = await serveRegistry(world.at("registry"));
      world.beforeRemoval.push(registry.close);
      if (tool === "pnpm") installPnpm(world);
      world.home.write({ ".npmrc": `registry=${registry.url}\n` });
      project.write({ "package.json": JSON.stringify(MANIFEST), ".npmrc": "audit=false\nupdate-notifier=false\n" });

      await work.run(`${tool} install && ${tool} run build`);
      expect(work.fork.read("built.txt")).toBe("hello world\n");
      await work.run(`rm -r node_modules built.txt && ${again} && ${tool} run build`);
      expect(work.fork.read("built.txt")).toBe("hello world\n");
      expect(registry.downloads).toHaveLength(2);
      expect([project.has("node_modules"), world.home.has(".npm")]).toEqual([false, false]);
    },
  );
});
