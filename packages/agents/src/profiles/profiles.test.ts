import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import {
  agentNamed,
  allAgents,
  copyProfile,
  createProfile,
  guardSwitch,
  holdProfile,
  isStructured,
  listPresets,
  profileFiles,
  readProfileFile,
  settingsIn,
  writeProfileFile,
} from "../index.ts";

beforeEach(() => {
  const home = fs.mkdtempSync(`${tmpdir()}/profiles-`);
  for (const kind of ["DATA", "CONFIG"]) vi.stubEnv(`XDG_${kind}_HOME`, home);
  return () => fs.rmSync(home, { recursive: true });
});

test("every preset gives every agent a prompt, and permissions in files that can be edited", () => {
  for (const { name: agent } of allAgents()) {
    for (const { name: preset } of listPresets().filter(({ name }) => name !== "blank")) {
      const profile = createProfile(`${agent}-${preset}`, agent, preset);
      const files = profileFiles(profile).filter(({ exists, kind }) => exists && kind !== "options");
      const all = fs
        .readdirSync(profile.home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && !entry.parentPath.includes("paddock-guard"));
      expect(files).toHaveLength(all.length);
      expect(files.length).toBeGreaterThan(1);
      expect(readProfileFile(profile, files[0].name)).toContain("# Your role");
      for (const { name } of files.filter((file) => isStructured(file.name))) {
        expect(settingsIn(name, Buffer.from(readProfileFile(profile, name)))).toBeDefined();
      }
    }
  }
});

test("a copy has the settings and servers, and neither login nor history", () => {
  const first = createProfile("first", "claude", "python-dev");
  writeProfileFile(
    first,
    ".claude/.claude.json",
    JSON.stringify({ mcpServers: { a: {} }, oauthAccount: {}, projects: {} }),
  );
  for (const name of [".credentials.json", "history.jsonl"]) fs.writeFileSync(`${first.home}/.claude/${name}`, "x");
  const copy = copyProfile("first", "second");
  expect(fs.readdirSync(`${copy.home}/.claude`)).toEqual([".claude.json", "CLAUDE.md", "settings.json"]);
  expect(JSON.parse(readProfileFile(copy, ".claude/.claude.json"))).toEqual({ mcpServers: { a: {} } });
  expect(() => readProfileFile(first, ".claude/.credentials.json")).toThrow("is not a file of this profile");
});

test("a profile is not copied while a run could have planted something in it", () => {
  holdProfile(createProfile("first", "claude")).use(() => {
    expect(() => copyProfile("first", "second")).toThrow("is in use");
  });
});

test("a preset's links to a dotfiles folder become files", () => {
  const config = process.env.XDG_CONFIG_HOME;
  const folder = `${config}/paddock/presets/mine/codex/.codex`;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(`${config}/dots.toml`, 'model = "m"\n');
  fs.symlinkSync(`${config}/dots.toml`, `${folder}/config.toml`);
  expect(readProfileFile(createProfile("a", "codex", "mine"), ".codex/config.toml")).toBe('model = "m"\n');
});

test("gemini takes the guard in a profile or its copy, and not under a setting that turns hooks off", () => {
  createProfile("one", "gemini");
  const { home } = copyProfile("one", "two");
  const profile = (name) => (fs.existsSync(join(home, name)) ? fs.readFileSync(join(home, name)) : undefined);
  const wire = (stored) =>
    guardSwitch(agentNamed("gemini"), { guard: ["g"], node: "n", folder: "/f", command: [], stored });
  expect(wire({ profile, project() {} }).env).toEqual({ GEMINI_CLI_PADDOCK_HOOK: "/f/hook.sh" });
  expect([wire(undefined), wire({ profile() {}, project() {} })]).toEqual([undefined, undefined]);
  expect(() => wire({ profile, project: () => Buffer.from('{"hooksConfig": {"enabled": false}}') })).toThrow(
    "hooksConfig.enabled: would keep the guard",
  );
});
