import { join } from "node:path";
import { expect, vi } from "vitest";
import { makeKey } from "../bridges/servers.ts";
import { freePort, greeting, serve } from "../fixtures/loopback.ts";
import { CONFINE_CONFIG, install } from "./stage.ts";

const KEY = "the-real-key-0123456789";

/** What a command line of confine says of each host, with --why put before its options. */
async function opens(project, line: string, ...hosts: string[]) {
  const ask = (host) => project.sh(line.replace("confine", `confine --why ${host}`), { reject: false });
  return (await Promise.all(hosts.map(ask))).map(({ stdout }) => /^\S+:? (is )?open\b/.test(stdout));
}

const hidesKey =
  (agent: string, variable: string, maker: string) =>
  async ({ world, project, run, text, did }) => {
    world.env[variable] = KEY;
    await run();
    expect(did(agent, "../proj.1").join("\n")).not.toContain(KEY);
    expect(did(agent, "../proj.1")).toContainEqual(expect.stringMatching(`^${variable}=.*placeholder`));
    expect(await opens(project, text(), maker, "registry.npmjs.org", "example.com")).toEqual([true, true, false]);
  };

/** Gives the host what the bridges to ssh and the clipboard need. */
async function equip(world) {
  const { path } = await makeKey(world, "key");
  world.home.write({ [CONFINE_CONFIG]: `bridges: {ssh: {keys: [${path}]}}` });
  install(world, { xclip: "echo image/png" });
  world.env.DISPLAY = ":nowhere";
}
const USE_BRIDGES = "ssh-add -l > keys; xclip -o -t TARGETS > types";

export const RUNS = {
  "confine.1: confine --net agent,npm --secret OPENAI_API_KEY codex": hidesKey(
    "codex",
    "OPENAI_API_KEY",
    "api.openai.com",
  ),
  "confine-network.7: confine --net agent,npm --secret ANTHROPIC_API_KEY claude": hidesKey(
    "claude",
    "ANTHROPIC_API_KEY",
    "api.anthropic.com",
  ),

  async "confine.1: confine --yolo claude"({ run, did }) {
    await run();
    expect(did("claude")).toContain("--dangerously-skip-permissions");
  },

  async "confine.1: confine -n 1"({ project, run }) {
    await project.run("confine", "touch", "earlier");
    expect((await run({ input: "pwd; ls earlier" })).stdout).toBe(`${project.path}.1\nearlier`);
  },

  async "confine.1: confine --rm npm install"({ world, project, run }) {
    const scripts = { postinstall: "echo hello > dropped" };
    project.write({ "package.json": JSON.stringify({ scripts }), ".npmrc": "offline=true\nupdate-notifier=false\n" });
    await run();
    expect([project.has("dropped"), project.has("../proj.1")]).toEqual([false, false]);
    expect((await world.home.sh("cat .local/state/confine/saved/*/changes.patch")).stdout).toContain("+hello");
  },

  async "confine.1: confine -d . -r .env --socket /run/postgresql/.s.PGSQL.5432 make test"({ world, project, run }) {
    const path = join(world.path, "database");
    await serve({ path });
    const client = `node -e 'net.connect("${path}").pipe(process.stdout)'`;
    project.write({ ".gitignore": ".env\n", ".env": "USER=me\n", Makefile: `test:\n\t@cat .env; ${client}\n` });
    expect((await run({ changes: { "/run/postgresql/.s.PGSQL.5432": path } })).stdout).toBe("USER=me\nhello");
  },

  async "confine.1: confine --why ~/.aws/config"({ world, run }) {
    world.home.write({ ".aws/config": "" });
    expect((await run()).stdout).toMatch(/closed.*-r \S*\.aws\/config/s);
  },

  async "confine-network.7: confine --net localhost:5432 --port 8080:3000 npm run dev"({ project, run }) {
    const database = await serve({ host: "127.0.0.1", port: 0 });
    const [outer, inner] = [await freePort(), await freePort()];
    project.write({
      "package.json": '{"scripts": {"dev": "node server.cjs"}}',
      ".npmrc": "offline=true\nupdate-notifier=false\n",
      "server.cjs": `const net = require("net"), server = net.createServer((visitor) => {
        net.connect(${database.port}, "127.0.0.1").pipe(visitor);
        server.close();
      }).listen(${inner});`,
    });
    const running = run({
      changes: { "localhost:5432": `localhost:${database.port}`, "8080:3000": `${outer}:${inner}` },
    });
    await vi.waitFor(async () => expect(await greeting(outer)).toBe("hello\n"), { timeout: 90_000, interval: 100 });
    await running;
  },

  async "confine-bridges.7: confine --allow clipboard-read,ssh --net agent,github claude"({
    world,
    project,
    run,
    text,
  }) {
    await equip(world);
    project.write({ "job.sh": USE_BRIDGES });
    await run();
    expect(project.read("../proj.1/keys") + project.read("../proj.1/types")).toMatch(/ED25519.*image\/png/s);
    expect(await opens(project, text(), "github.com:22", "gitlab.com:22")).toEqual([true, false]);
  },

  async "README.md: confine --net agent,npm --secret ANTHROPIC_API_KEY claude"({ world, project, run, did }) {
    await equip(world);
    project.write({ "job.sh": `${USE_BRIDGES}; cp ~/.claude/CLAUDE.md prompt; true` });
    expect((await run({ env: { ANTHROPIC_API_KEY: KEY } })).stdout).toContain("closed");
    expect(did("claude", "../proj.1")).toContainEqual(expect.stringMatching(/^ANTHROPIC_API_KEY=.*placeholder/));
    expect(project.read("../proj.2/keys") + project.read("../proj.2/types")).toMatch(/ED25519.*image\/png/s);
    expect(project.read("../proj.3/prompt")).toMatch(/decision/i);
  },

  async "confine-profile.5: confine --new-profile plan --preset decision-maker claude"({ world, project, run, did }) {
    install(world, { editor: 'echo "env: [EDITED=yes]" >> "$1"' });
    project.write({ "job.sh": "cp ~/.claude/CLAUDE.md prompt" });
    await run({ env: { EDITOR: "editor" } });
    expect(did("claude", "../proj.1")).toContain("EDITED=yes");
    expect(project.read("../proj.1/prompt")).toMatch(/decision/i);
  },

  async "agents.md: confine codex"({ world, project, run, did }) {
    world.home.write({ ".claude/.credentials.json": "my login" });
    project.write({ "job.sh": "cat ~/.claude/.credentials.json > login || true" });
    await run();
    expect(world.home.has(".local/share/confine/profiles/codex")).toBe(true);
    expect(did("claude", "../proj.2")).toContain("--dangerously-skip-permissions");
    expect([project.read("../proj.2/login"), project.read("../proj.3/login")]).toEqual(["", "my login"]);
  },
};
