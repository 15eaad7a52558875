import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../fixtures/world.ts";
import { CONFIG } from "./configs.ts";

const BEFORE = "\ufeff# mine\r\nvms:\r\n  box:   # the one\r\n\r\nmounts:\r\n# first\r\n-   source: ~/a  # old\r\n";
const AFTER = "\r\n# agents follow\r\nagents:\r\n  claude: {env: {V: 3.10}}";

const copiesOf = (world) => fs.readdirSync(join(world.home.path, ".config/vmctl")).filter((name) => /bak$/.test(name));

const mountsOf = async (world) => JSON.parse((await world.run("vmctl", "config", "check", "--json")).stdout).mounts;

test("addmount and removemount change no other byte, and keep a copy each", async ({ world, project }) => {
  world.home.write({ [CONFIG]: BEFORE + AFTER });
  await project.run("vmctl", "addmount", "-y");
  const added = `- source: ${project.path}\r\n  vm: box\r\n  backup_clean_method: thin\r\n`;
  expect(world.home.read(CONFIG)).toBe(BEFORE + added + AFTER);
  expect(world.home.read(`.config/vmctl/${copiesOf(world)[0]}`)).toBe(BEFORE + AFTER);
  await project.run("vmctl", "-y", "removemount", ".");
  expect(world.home.read(CONFIG)).toBe(BEFORE + AFTER);
  expect(copiesOf(world)).toHaveLength(2);
});

test("addmount takes agsekit's arguments and its own, and finds a free target", async ({ world }) => {
  world.home.write({ [CONFIG]: "vms: {one: , two: }\n", "a: #1/app/f": "", "b/app/f": "" });
  const add = (...args) => world.home.run("vmctl", "addmount", "-y", "--vm", "two", ...args);
  await add("a: #1/app");
  await add("b/app", "--read-only", "--guest-local", ".venv", "--allowed-agents", "qwen,codex");
  await add("new", "/srv/new", "kept", "15", "--create", "--max-backups", "7", "--backup-clean-method", "tail");
  expect(await mountsOf(world)).toMatchObject([
    { source: join(world.home.path, "a: #1/app"), target: "/home/ubuntu/app", vm: "two", backupCleanMethod: "thin" },
    { target: "/home/ubuntu/app-2", isReadOnly: true, guestLocal: [".venv"], allowedAgents: ["qwen", "codex"] },
    { target: "/srv/new", backup: join(world.home.path, "kept"), interval: 15, maxBackups: 7, isCreated: true },
  ]);
});

test("what is refused, or not agreed to, leaves the config alone", async ({ world, project }) => {
  const text = "vms: {one: , two: }\n";
  world.home.write({ [CONFIG]: text });
  for (const [args, expected] of [
    ["-y", "name one of: one, two"],
    ["--vm one", "agree with -y"],
    ["-y --vm onee", "did you mean one?"],
    ["-y --vm one ..", `${world.home.path}: the guest would have your whole home folder`],
    ["-y --vm one absent", "absent: no such folder"],
    ["-y --vm one README.md", "not a folder"],
    ["-y --vm one --max-backups 0", "max_backups: must be a whole number"],
    ["-y --vm one --mount", "vmctl create one"],
  ]) {
    await expect(project.run("vmctl", "addmount", ...args.split(" "))).rejects.toThrow(expected);
  }
  expect([world.home.read(CONFIG), copiesOf(world)]).toEqual([text, []]);
});

test("a linked config stays a link, with its mode, and edits at one time all arrive", async ({ world }) => {
  world.home.write({ "dotfiles/vm.yaml": "vms: {box: }\n", [CONFIG]: { link: "../../dotfiles/vm.yaml" } });
  fs.chmodSync(join(world.home.path, CONFIG), 0o640);
  await Promise.all([..."abcd"].map((name) => world.home.run("vmctl", "addmount", "-y", "--optional", name)));
  expect(await mountsOf(world)).toHaveLength(4);
  expect(fs.lstatSync(join(world.home.path, CONFIG)).isSymbolicLink()).toBe(true);
  expect(fs.statSync(join(world.home.path, CONFIG)).mode & 0o777).toBe(0o640);
});

test("an entry that another refers to is not removed", async ({ world }) => {
  const text = "vms: {box: }\nmounts:\n  - &usual {source: ~/a, interval: 9}\n  - {<<: *usual, source: ~/b}\n";
  world.home.write({ [CONFIG]: text });
  await expect(world.home.run("vmctl", "removemount", "-y", "a")).rejects.toThrow("cannot edit safely");
  expect(world.home.read(CONFIG)).toBe(text);
});
