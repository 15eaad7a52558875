import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { checkout, test } from "../fixtures/world.ts";
import { CONFIG } from "./configs.ts";
import { onTerminal } from "./terminal.ts";

const understood = async (world) => JSON.parse((await world.run("vmctl", "config", "check", "--json")).stdout);

describe.skipIf(lacks("tmux"))("on a terminal", () => {
  test("the wizard writes what it is told, and asks again after a wrong answer", async ({ world, project }) => {
    const { answer, shows } = await onTerminal(world, "vmctl init");
    await answer("The VM's name", "box", "Enter");
    await answer("What runs it?", "Up", "Enter");
    await answer("Processors", "Enter");
    await answer("Memory", "8", "Enter");
    await shows("write it like 4G");
    await world.run("tmux", "-S", join(world.path, "tmux-0"), "send-keys", "G", "Enter");
    await answer("Disk", "Enter");
    await answer("Which tools", "Down", "Space", "Enter");
    await answer("Another VM?", "n");
    await answer("Add a project's folder?", "y");
    await answer("Which folder?", "~/proj", "Enter");
    await answer("Another folder?", "n");
    await answer("Which agents", "Space", "Enter");
    await answer("Make ssh keys", "n");
    await shows("status 0");
    expect(await understood(world)).toMatchObject({
      vms: [{ name: "box", driver: "podman", cpu: 2, ram: 8 * 2 ** 30, install: ["golang"] }],
      mounts: [{ source: project.path, vm: "box" }],
      agents: [{ vms: ["box"] }],
    });
  });

  test("vmctl alone opens a menu, and the command asks for what it lacks", async ({ world, project }) => {
    world.home.write({ [CONFIG]: "vms: {one: , two: }\n" });
    const { stdout } = await world.run("vmctl", "--help");
    const steps = stdout.match(/^ {2}\w+/gm).indexOf("  addmount");
    const { answer, shows } = await onTerminal(world, "cd proj; vmctl");
    await answer("What shall vmctl do?", ...Array(steps).fill("Down"), "Enter");
    await answer("Which folder?", "Enter");
    await answer("Which VM?", "Down", "Enter");
    await answer("Add this mount?", "Enter");
    await shows("status 0");
    expect((await understood(world)).mounts).toMatchObject([{ source: project.path, vm: "two" }]);
  });

  test("Ctrl-C at a question changes nothing, and --non-interactive asks none", async ({ world }) => {
    const { answer, shows } = await onTerminal(world, "vmctl init");
    await answer("The VM's name", "C-c");
    await shows("status 130");
    expect(world.home.has(CONFIG)).toBe(false);
    const silent = await onTerminal(world, "vmctl --non-interactive; vmctl init --non-interactive");
    await silent.shows("status 2");
    expect(await silent.screen()).toMatch(/usage: vmctl.*take the defaults with -y/s);
  });
});

test("a wrong call says what was meant, with status 2, or 125 where vmctl wraps a command", async ({ world }) => {
  const outcome = async (...args) => {
    const { exitCode, stderr } = await world.run("vmctl", ...args, { reject: false });
    return `${exitCode} ${stderr}`;
  };
  expect(await outcome("statu")).toBe("2 vmctl: statu: unknown command\n  did you mean `vmctl status`?");
  expect(await outcome("create-vms")).toContain("`vmctl create --all`");
  expect(await outcome("stop", "--read-only")).toBe("2 vmctl: --read-only: unknown option\n  see `vmctl stop --help`");
  expect(await outcome("exec", "--bogus")).toMatch(/^125 /);
  expect(await outcome("exec", "true", "--help")).toMatch(/^125 .*there is no config/);
});

test("aliases run the agent with their arguments, and never take another's file", async ({ world }) => {
  world.home.write({ "my config": "agents: {claude: , codex: , pi: }\n", ".local/bin/codex-vm": "mine\n" });
  fs.symlinkSync("nowhere", join(world.home.path, ".local/bin/pi-vm"));
  const bin = world.home.at(".local/bin");
  const aliases = (...args) => world.home.run("vmctl", "aliases", "--config", "my config", ...args);
  await expect(aliases()).rejects.toThrow("codex-vm: vmctl did not write this");
  await aliases("claude", "qwen");

  world.write({ "other/vmctl": '#!/bin/sh\nprintf "[%s]" "$@"' });
  fs.chmodSync(join(world.path, "other/vmctl"), 0o755);
  const { stdout } = await bin.run("./claude-vm", "a b", "$x", { env: { PATH: join(world.path, "other") } });
  expect(stdout).toBe(`[--config][${world.home.path}/my config][run][claude][a b][$x]`);

  fs.appendFileSync(join(bin.path, "qwen-vm"), "# edited\n");
  await aliases("--remove");
  expect(fs.readdirSync(bin.path)).toEqual(["codex-vm", "pi-vm", "qwen-vm"]);
  expect(bin.read("codex-vm")).toBe("mine\n");
});

test("VMCTL_LANG, or else the locale, chooses the catalogue for help and messages", async ({ world }) => {
  const copy = join(world.path, "dist");
  fs.cpSync(join(checkout, "packages/vmctl/dist"), copy, { recursive: true });
  const catalogue = { "stop a VM": "haltigi", "usage:": "uzo:", "does not go with {0}": "{0} ne kongruas" };
  world.write({ "dist/languages/eo.json": JSON.stringify(catalogue) });
  world.write({ node_modules: { link: join(checkout, "node_modules") } });
  const said = async (env, ...args) =>
    (await world.run(`${copy}/vmctl.cjs`, ...args, { env, all: true, reject: false })).all;
  expect(await said({ LANG: "eo_XX.UTF-8" }, "stop", "--help")).toContain("vmctl stop - haltigi\n\nuzo: vmctl stop");
  expect(await said({ VMCTL_LANG: "EO" }, "start", "a", "--all")).toContain("--all: a ne kongruas");
  for (const env of [{ VMCTL_LANG: "en", LANG: "eo" }, { LC_ALL: "C", LANG: "eo" }, { LANG: "xx" }]) {
    expect(await said(env, "--help")).toContain("stop a VM");
  }
});
