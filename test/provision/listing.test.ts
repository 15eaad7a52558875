import { expect } from "vitest";
import { test } from "../fixtures/world.ts";

const CONFIG = ".config/vmctl/config.yaml";

test("bundles lists vmctl's and the user's own, with no config", async ({ world }) => {
  world.home.write({
    ".config/vmctl/bundles/Mine.sh": "#!/bin/bash\n# About: my \x1b[31mtools\n# needs: rust, apt:jq\n",
  });
  const all = JSON.parse((await world.run("vmctl", "bundles", "--json")).stdout);
  expect(all.map(({ name }) => name).join(" ")).toBe(
    "docker golang mine nodejs nvm pnpm proxychains psql pyenv python rust tmux",
  );
  expect(all.filter(({ about }) => !about)).toEqual([]);
  expect(all[2]).toMatchObject({ needs: ["rust", "apt:jq"], isOwn: true, takesVersion: false });
  expect((await world.run("vmctl", "bundles")).stdout).toMatch(/^mine +my \\x1b\[31mtools \(with rust\)$/m);
});

test.for([
  ["[nodjs]", "did you mean nodejs?"],
  ["[jq]", "apt:jq"],
  ["[golang:1.22]", "takes no version"],
  ["['nodejs:^20']", "write it like rust"],
  ["[apt:curl-]", "does not name a package"],
  ["[{name: x, url: 'https://x.test/x'}]", "sha256"],
  [`[{name: x, url: 'https://me:secret@x.test/x', sha256: ${"a".repeat(64)}}]`, "no login"],
])("install: %s is refused before any machine is made", async ([list, message], { world }) => {
  world.home.write({ [CONFIG]: `vms:\n  box:\n    driver: podman\n    install: ${list}\n` });
  const { stderr, exitCode } = await world.run("vmctl", "config", "check", { reject: false });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toContain("secret");
});

test.for([
  [["claude@"], "does not name a version"],
  [["claude@../x"], "does not name a version"],
  [["claude@2", "--rollback"], "does not go with 2"],
  [["--all"], "the config has no agent"],
  [[], "or give --all"],
])("install %s is a wrong call", async ([args, message], { world }) => {
  world.home.write({ [CONFIG]: "vms:\n  box:\n    driver: podman\n" });
  const { stderr, exitCode } = await world.run("vmctl", "install", ...args, { reject: false });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
