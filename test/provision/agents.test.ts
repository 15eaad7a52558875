import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { lacksContainers } from "../fixtures/container.ts";
import { scriptedModel } from "../fixtures/model.ts";
import { checkout } from "../fixtures/world.ts";
import { useBox } from "./box.ts";
import { MIRROR, registry } from "./mirror.ts";
import { OWN_REGISTRY, publishNode, publishPackage } from "./releases.ts";

const { devDependencies } = JSON.parse(fs.readFileSync(join(checkout, "test/agents/package.json"), "utf8"));
const [OLD, NEW, CODEX] = ["2.1.357", devDependencies["@anthropic-ai/claude-code"], devDependencies["@openai/codex"]];
const VERSIONS = "~/.vmctl/agents/claude/versions";
const LONG = { timeout: 300_000, interval: 200 };

describe.skipIf(lacksContainers())("the real claude and codex in a container", { timeout: 900_000 }, () => {
  const box = useBox();
  const commands: string[] = [];
  let model: Awaited<ReturnType<typeof scriptedModel>>;
  const install = async (...args) => (await box.vmctl("install", ...args)).stdout;
  const selected = () => box.sh("claude --version | cut -d ' ' -f 1");

  /** Runs an agent in the project, with a model that asks for one command. The container reaches nothing else. */
  function ask(command: string, ...agent: string[]) {
    commands.splice(0, 1, command);
    const env = { ...model.env, ANTHROPIC_API_KEY: "key", NO_PROXY: "", no_proxy: "" };
    const settings = Object.entries(env).map((pair) => pair.join("="));
    return box.vmctl("exec", "box", "--", "env", "-C", "/home/ubuntu/proj", ...settings, ...agent);
  }
  const claude = (command: string) => ask(command, "claude", "--dangerously-skip-permissions", "-p", "Go");

  const configure = (claude = {}) =>
    box.configure({
      vms: { box: { net: [model.url, MIRROR, registry()].map((url) => new URL(url).host) } },
      mounts: [{ source: join(box.world.home.path, "proj") }],
      agents: { claude: { type: "claude", ...claude }, codex: { type: "codex" } },
    });

  beforeAll(async () => {
    model = await scriptedModel(commands);
    publishNode(box.mirror);
    box.world.home.write({ "proj/notes": "" });
    configure();
  });
  afterAll(() => model?.close());

  test("both are installed from npm, and each makes a scripted edit", async () => {
    expect(await install(`claude@${OLD}`)).toBe(`box: claude ${OLD} is installed`);
    expect(await install(`codex@${CODEX}`)).toBe(`box: codex ${CODEX} is installed`);
    await box.vmctl("mount", "--all");
    await claude("echo claude $(id -un) >> notes");
    const provider = `model_providers.local={name="local",base_url="${model.url}/v1"}`;
    const options = ["--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", "-m", "scripted"];
    await ask("echo codex >> notes", "codex", "exec", ...options, "-c", "model_provider=local", "-c", provider, "Go");
    expect(box.world.home.read("proj/notes")).toBe("claude ubuntu\ncodex\n");
  });

  test("`vmctl run --yolo claude` works in the project, and obeys the guard", async () => {
    onTestFinished(() => configure());
    const project = box.world.home.at("proj");
    const env = { ...model.env, ANTHROPIC_API_KEY: "key", NO_PROXY: "", no_proxy: "" };
    const settings = { env, http_proxy: "", guard: ["sh", "-c", "! grep -q forbidden || exit 2"] };
    const run = (...options) => project.run("vmctl", "run", "--yolo", ...options, "claude", "-p", "Go");
    configure(settings);
    commands.splice(0, 1, "touch forbidden", "touch allowed");
    await run();
    expect([project.has("forbidden"), project.has("allowed")]).toEqual([false, true]);
    await run("--no-guard");
    expect(project.has("forbidden")).toBe(true);
    commands.length = 0;
    configure({ ...settings, env: { ...env, CLAUDE_CODE_SIMPLE: "1" } });
    await expect(run()).rejects.toThrow("would keep the guard from seeing commands");
  });

  test("an update whose machine is killed halfway through the download changes nothing", async () => {
    const halfway = box.mirror.stallAfter(20e6);
    const update = box.refusal("install", `claude@${NEW}`);
    await Promise.race([halfway, update]);
    await box.world.run("podman", "kill", "--all");
    await update;
    await box.vmctl("start");
    expect(await box.sh(`ls ${VERSIONS}; ls ${VERSIONS}/*/ready | wc -l`)).toBe(`${OLD}\n${NEW}\n1`);
    expect(await selected()).toBe(OLD);
  });

  test("an agent that runs during an update keeps its version, and the next gets the new one", async () => {
    const running = claude("touch started; until [ -e go-on ]; do sleep 0.2; done; /proc/$PPID/exe --version > ran-as");
    await vi.waitUntil(() => box.world.home.has("proj/started"), LONG);
    expect(await install(`claude@${NEW}`)).toBe(`box: claude ${OLD} -> ${NEW}`);
    expect(await selected()).toBe(NEW);
    expect((await box.vmctl("status", "--json")).stdout).toContain(OLD);
    box.world.home.write({ "proj/go-on": "" });
    await running;
    expect(box.world.home.read("proj/ran-as")).toContain(OLD);
  });

  test("an update to a version that does not exist, or does not run, changes nothing", async () => {
    expect(await box.refusal("install", "claude@2.1.99999")).toContain("version 2.1.99999 is not available");
    publishPackage(
      box.mirror,
      "@anthropic-ai/claude-code",
      "claude",
      "9.0.0",
      'console.error("cannot start"); process.exit(1)',
    );
    expect(await box.refusal("install", "claude", { env: OWN_REGISTRY })).toMatch(
      /9\.0\.0 does not run: .*cannot start/,
    );
    expect(await selected()).toBe(NEW);
    expect(await box.sh(`ls ${VERSIONS}`)).toBe(`${OLD}\n${NEW}`);
  });

  test("a rollback selects the previous version, which works, and up leaves it so", async () => {
    expect(await install("--rollback", "claude")).toBe(`box: claude ${NEW} -> ${OLD}`);
    await box.vmctl("up");
    await claude("/proc/$PPID/exe --version > after");
    expect(box.world.home.read("proj/after")).toContain(OLD);
  });
});
