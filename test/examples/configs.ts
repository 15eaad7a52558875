import * as fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { makeKey } from "../bridges/servers.ts";
import { freePort, serve } from "../fixtures/loopback.ts";
import { CONFIG } from "../vmctl/configs.ts";
import { textOf } from "./sources.ts";
import { AGENT, CONFINE_CONFIG, install } from "./stage.ts";

async function runsHook({ world, project, did }) {
  const hook = textOf("confine.5: #!/bin/sh");
  world.home.write({
    [CONFINE_CONFIG]: textOf("confine.5: yolo: true"),
    "bin/cluster-login": hook,
    ".kube/read-only": "kind: Config",
  });
  fs.chmodSync(join(world.home.path, "bin/cluster-login"), 0o755);
  project.write({ "job.sh": 'cat "$KUBECONFIG"' });
  expect((await project.sh("confine --trust --force >&2; confine claude")).stdout).toBe("kind: Config");
  expect(did("claude", "../proj.1")).toContain("--dangerously-skip-permissions");
  expect(did("claude", "../proj.1")).toContainEqual(expect.stringMatching(/^HTTPS_PROXY=/));
}

const understood = async (world) => JSON.parse((await world.run("vmctl", "config", "check", "--json")).stdout);

export const CONFIGS = {
  "confine.5: yolo: true": runsHook,
  "confine.5: #!/bin/sh": runsHook,

  async "confine.5: net: agent, npm"({ world, project, text }) {
    install(world, { pnpm: 'echo "$@" > installed' });
    project.write({ ".confine.yaml": text({ 5173: await freePort() }) });
    const { stdout } = await project.sh(
      "confine --trust --force >&2; confine sh -c 'cat installed; echo $HTTPS_PROXY'",
    );
    expect(stdout).toMatch(/^install\nhttp:/);
  },

  async "confine-bridges.7: allow: [clipboard, postgres]"({ world, project, text }) {
    const { port } = await serve({ host: "127.0.0.1", port: 0 });
    world.home.write({
      [CONFINE_CONFIG]: text({ 5432: port }),
      ".ssh/work.pub": fs.readFileSync(`${(await makeKey(world, "work")).path}.pub`),
    });
    install(world, { xclip: 'cat > "$HOME/copied"' });
    const script = `echo words | pbcopy; node -e 'net.connect(${port}, "127.0.0.1").pipe(process.stdout)'`;
    const { stdout } = await project.run("confine", "--net", "none", "sh", "-ec", script, {
      env: { DISPLAY: ":nowhere" },
    });
    expect(stdout).toBe("hello");
    await expect.poll(() => world.home.read("copied")).toBe("words\n");
  },

  async "confine-hosts.7: secrets:"({ world, project, text }) {
    world.home.write({ [CONFINE_CONFIG]: text() });
    const store = 'echo "$@" >> "$HOME/asked"; echo a-long-secret-0123456789';
    install(world, { pass: store, "secret-tool": store });
    const { stdout } = await project.run("confine", "--secret", "ANTHROPIC_API_KEY", "--secret", "CORP_TOKEN", "env");
    expect(stdout.match(/^(ANTHROPIC_API_KEY|CORP_TOKEN)=.*placeholder/gm)).toHaveLength(2);
    expect(world.home.read("asked").split("\n")).toEqual(
      expect.arrayContaining(["show anthropic", expect.stringContaining("service corp-registry")]),
    );
  },

  async "paddock-agent.5: folders: {path: .toy, variable: TOY_HOME}"({ world, project, text, did }) {
    world.home.write({ ".config/paddock/agents/toy.yaml": text() });
    install(world, { toy: AGENT });
    project.write({ "job.sh": "mkdir .toy; echo planted > .toy/hook" });
    await project.run("confine", "--yolo", "-d", ".", "toy", { env: { OPENAI_API_KEY: "its-own" } });
    expect(did("toy")).toEqual(expect.arrayContaining(["--yes", "TOY_NO_UPDATE=1", "OPENAI_API_KEY=its-own"]));
    expect(project.has(".toy/hook")).toBe(false);
  },

  async "paddock-agent.5: hosts: llm.example.com"({ world, project, text, did }) {
    world.home.write({ ".config/paddock/agents/codex.yaml": text() });
    const { stdout } = await project.sh("confine codex; confine --why llm.example.com --net agent codex", {
      env: { GATEWAY_KEY: "its-own" },
    });
    expect(did("codex", "../proj.1")).toContain("GATEWAY_KEY=its-own");
    expect(stdout).toMatch(/^\S+:? (is )?open\b/);
  },

  async "vmctl.5: vms:"({ world, text }) {
    world.home.write({ [CONFIG]: text(), "code/shop/file": "" });
    expect(await understood(world)).toMatchObject({
      vms: [{ name: "paddock", ram: 8 * 2 ** 30, install: ["nodejs:22"] }],
      mounts: [{ source: join(world.home.path, "code/shop"), vm: "paddock" }],
      agents: [{ name: "claude", vms: ["paddock"] }],
    });
  },
};
