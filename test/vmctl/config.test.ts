import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { checkout, test } from "../fixtures/world.ts";
import { ADDITIONS, CONFIG, FROM_AGSEKIT } from "./configs.ts";

const GIB = 2 ** 30;

async function understood(world, text: string) {
  world.home.write({ [CONFIG]: text });
  return JSON.parse((await world.run("vmctl", "config", "check", "--json")).stdout);
}

async function complaint(world, text: string): Promise<string> {
  world.home.write({ [CONFIG]: text });
  const { stderr, exitCode } = await world.home.at(".config/vmctl").run("vmctl", "config", "check", { reject: false });
  expect(exitCode).toBe(1);
  return stderr.replaceAll(world.home.path, "~");
}

const at = (port: number, host = "127.0.0.1") => ({ host, port });

test("a config of agsekit's loads unchanged, with its defaults", async ({ world }) => {
  const { global, vms, mounts, agents } = await understood(world, FROM_AGSEKIT);
  const everywhere = ["main-box", "chained", "direct", "short"];
  expect(global).toEqual({
    sshKeysFolder: join(world.home.path, "keys"),
    portforwardConfigCheckIntervalSec: 30,
    httpProxyPortPool: { start: 41000, end: 41100 },
  });
  expect(vms).toMatchObject([
    {
      cpu: 3,
      ram: 6 * GIB,
      disk: 30 * GIB,
      net: "open",
      allowedAgents: ["aider", "qwen", "forgecode", "codex", "opencode", "claude", "cline"],
      proxychains: null,
      httpProxy: null,
      portForwarding: [
        { type: "remote", hostAddr: at(6379), vmAddr: at(16379) },
        { type: "local", hostAddr: at(9000, "0.0.0.0"), vmAddr: at(3000) },
        { type: "socks5", vmAddr: at(1080) },
      ],
      install: ["pyenv", "nvm", "python", "python:3.11.9", "nodejs", "nodejs:22", "rust", "golang", "docker"],
    },
    { allowedAgents: ["qwen", "built"], proxychains: "socks5://127.0.0.1:1081", cloudInit: { write_files: "***" } },
    { httpProxy: { url: "http://127.0.0.1:3128" }, cpu: 2, ram: 4 * GIB, disk: 20 * GIB },
    { httpProxy: { upstream: "socks5://127.0.0.1:1082" } },
  ]);
  expect(mounts).toMatchObject([
    { target: "/home/ubuntu/store", backup: "/srv/kept/shop", interval: 15, maxBackups: 40, backupCleanMethod: "thin" },
    {
      target: "/home/ubuntu/blog",
      backup: "/srv/work/backups-blog",
      interval: 5,
      maxBackups: 100,
      backupCleanMethod: "tail",
      vm: "main-box",
      isReadOnly: false,
    },
    { vm: "short", allowedAgents: ["claude"] },
  ]);
  expect(agents).toMatchObject([
    { vms: ["main-box", "chained"], httpProxy: { upstream: "socks5://***@127.0.0.1:1083", listen: at(8118) } },
    { vms: ["direct", "short"] },
    { vms: everywhere },
    { vms: ["main-box", "short"] },
    { vms: everywhere },
    { httpProxy: null },
    { type: "cline" },
    { name: "built", type: "codex-glibc" },
    { name: "fetched", type: "codex-glibc-prebuilt" },
  ]);
  expect(agents[0]).toMatchObject({ env: { RETRIES: "***" }, defaultArgs: ["--openai-api-key=***", "--yolo"] });
});

test("an editor's habits change nothing", async ({ world }) => {
  const saved = `\ufeff${FROM_AGSEKIT.replace("6144M", "6 gb").replace("remote", "Remote").replaceAll("\n", " \r\n")}`;
  const plain = await understood(world, FROM_AGSEKIT);
  expect(await understood(world, saved.replace("| ", "|"))).toEqual(plain);
});

test("vmctl's own keys load, and an agent has the top level's help too", async ({ world }) => {
  const folder = join(world.home.path, ".config/vmctl");
  expect(await understood(world, ADDITIONS)).toMatchObject({
    vms: [
      {
        driver: "podman",
        image: `${folder}/box.tar`,
        net: expect.arrayContaining(["api.anthropic.com", "npm", "*.example.org:443"]),
      },
    ],
    mounts: [{ source: `${world.home.path}/code/app`, isReadOnly: true, guestLocal: ["node_modules", "web/.venv"] }],
    agents: [
      { type: "claude", allow: ["clipboard", "db"], guard: ["other"], hooks: { greet: `${folder}/hooks/greet` } },
    ],
  });
});

test("an agent's own server counts among its hosts, unless that would open a port of the host", async ({ world }) => {
  const netWith = async (url: string) =>
    (await understood(world, `vms: {box: {net: agent}}\nagents: {claude: {env: {ANTHROPIC_BASE_URL: "${url}"}}}`))
      .vms[0].net;
  const usual = await netWith("");
  expect(await netWith("https://models.example.org/v1")).toEqual([...usual, "models.example.org:443"]);
  expect(await netWith("http://localhost:5432")).toEqual(usual);
});

test("--config goes before VMCTL_CONFIG, and that before the usual place", async ({ world }) => {
  world.write({ "a.yaml": "", "b.yaml": "", "xdg/vmctl/config.yaml": "" });
  const pathFor = async (env, ...args) => JSON.parse((await world.run("vmctl", ...args, { env })).stdout).path;
  const check = ["config", "check", "--json"];
  const env = { XDG_CONFIG_HOME: join(world.path, "xdg"), VMCTL_CONFIG: "b.yaml" };
  expect(await pathFor(env, "--config", "a.yaml", ...check)).toBe(join(world.path, "a.yaml"));
  expect(await pathFor(env, ...check, "--config=a.yaml")).toBe(join(world.path, "a.yaml"));
  expect(await pathFor(env, ...check)).toBe(join(world.path, "b.yaml"));
  expect(await pathFor({ ...env, VMCTL_CONFIG: "" }, ...check)).toBe(join(world.path, "xdg/vmctl/config.yaml"));
  await expect(world.run("vmctl", "status")).rejects.toThrow("there is no config\n  make one with `vmctl init`");
});

const BOX = "vms:\n  box:\n";
const withMounts = (...entries: string[]) => `${BOX}mounts:\n${entries.map((entry) => `  - {${entry}}\n`).join("")}`;

test.for([
  [`${BOX}    cpus: 2\n`, "config.yaml:3: vms.box.cpus: is not a known key\n  did you mean cpu?"],
  [`${BOX}    port_forwarding: []\n`, "did you mean port-forwarding?"],
  [`${BOX}    ram: 4\n`, "config.yaml:3: vms.box.ram: must be a size from 64M to 64T\n  write it like 4G"],
  [`${BOX}    net: open, npm\n`, "vms.box.net: open and none each stand alone"],
  [`${BOX}    net:\n    # - npm\n`, ":3: vms.box.net: has no value"],
  [withMounts("source: ~/a, read_only: "), ":4: mounts[0].read_only: has no value"],
  [`# old line ends\r${BOX.replaceAll("\n", "\r")}    cpu: 0\r`, ":4: vms.box.cpu"],
  [`${BOX}    cpu:\u00a02\n    ram: 4G\n`, "no-break spaces"],
  [`${BOX}    net: Agent\n`, ":3: vms.box.net: the word agent stands for"],
  [`${BOX}    install: [rustt]\n`, "vms.box.install: rustt"],
  [`${BOX}    http_proxy: {url: "http://a:1", upstream: "http://b:1"}\n`, "must have either url, or upstream"],
  [
    `${BOX}    port-forwarding:\n    - {type: local, vm-addr: 80}\n`,
    ":4: vms.box.port-forwarding[0].host-addr: is missing",
  ],
  [
    `${BOX}    allowed_agents: cluade\n`,
    ":3: vms.box.allowed_agents: no agent is named cluade\n  did you mean claude?",
  ],
  [`${BOX}agents:\n  a: {type: codx}\n`, ":4: agents.a.type: codx is not a known type of agent\n  did you mean codex?"],
  [`${BOX}agents:\n  codex: {vms: [bx]}\n`, ":4: agents.codex.vms: no VM is named bx\n  did you mean box?"],
  ["allow: clipbord\n", ":1: allow: clipbord: is neither a bridge nor a host service"],
  ["vms:\n  ../up:\n", "not a usable name"],
  [withMounts("source: ~/a, vm: bax"), ":4: mounts[0].vm: no VM is named bax\n  did you mean box?"],
  [withMounts("source: ~/a, guest_local: ../b"), "must be a folder inside the mount"],
])("a mistake is shown with its place (%#)", async ([text, expected], { world }) => {
  expect(await complaint(world, text)).toContain(expected);
});

describe("a dangerous mount is refused", () => {
  test.for([
    [["source: /"], "the whole file system"],
    [['source: "~", read_only: true'], "your whole home folder"],
    [["source: ~/to-home"], "your whole home folder"],
    [["source: ~/.config"], "the guest would reach ~/.config/vmctl"],
    [["source: ~/.local/state/vmctl/ssh, read_only: true"], "the guest would reach ~/.local/state/vmctl"],
    [["source: ~/a, backup: ~/a/kept"], "mounts[0].backup: the store ~/a/kept overlaps the writable mount ~/a"],
    [["source: ~/a, backup: ~/b/kept", "source: ~/b"], "overlaps the writable mount ~/b"],
    [["source: ~/a", "source: ~/backups-a"], "overlaps the writable mount ~/backups-a"],
    [["source: ~/b, backup: ~/a/out", "source: ~/a"], "overlaps the writable mount ~/a"],
    [["source: ~/a/sub", "source: ~/a"], "is inside the writable mount ~/a"],
    [["source: ~/a", "source: ~/a/out, read_only: true"], "is inside the writable mount ~/a"],
    [["source: ~/a", "source: ~/a/, target: /mnt"], "~/a is already a mount of box"],
    [["source: ~/a", "source: ~/b/a"], ":5: mounts[1].target: /home/ubuntu/a overlaps /home/ubuntu/a"],
    [["source: ~/a, target: /home"], "it would hide the guest's home folder"],
  ])("%j", async ([entries, expected], { world }) => {
    world.home.write({ "to-home": { link: "." }, "a/out": { link: "../elsewhere" } });
    expect(await complaint(world, withMounts(...entries))).toContain(expected);
  });

  test("one that holds a link to the config, or its keys", async ({ world }) => {
    world.home.write({ "kept.yaml": withMounts("source: ~/a"), "a/vm.yaml": { link: "../kept.yaml" } });
    await world.home.run("vmctl", "config", "check", "--config", "kept.yaml");
    await expect(world.home.run("vmctl", "config", "check", "--config", "a/vm.yaml")).rejects.toThrow("would reach");
    expect(await complaint(world, `global: {ssh_keys_folder: ~/a/k}\n${withMounts("source: ~/a")}`)).toContain("~/a/k");
  });
});

test("the example loads, also with its settings uncommented", async ({ world }) => {
  const { stdout } = await world.run("vmctl", "config", "example");
  expect((await understood(world, stdout)).mounts).toEqual([]);
  expect((await understood(world, stdout.replace(/^( +)#/gm, "$1"))).mounts).toHaveLength(2);
});

test("the manual has every key of the schema", async ({ world }) => {
  const keysOf = (schema): string[] => [
    ...Object.keys(schema?.properties ?? {}).filter((key) => key !== "bridges"),
    ...Object.entries(typeof schema === "object" ? (schema ?? {}) : {}).flatMap(([key, inner]) =>
      key === "bridges" ? [] : keysOf(inner),
    ),
  ];
  const keys = keysOf(JSON.parse((await world.run("vmctl", "config", "schema")).stdout));
  expect(keys).toEqual(expect.arrayContaining(["vms", "host-addr", "upstream", "guest_local", "default-args"]));
  const documented = fs.readFileSync(join(checkout, "man/vmctl.5"), "utf8").match(/(?<=\bIc )\S+/g);
  expect(keys.filter((key) => !documented.includes(key))).toEqual([]);
});

test("init -y writes a private default, and replaces a config only when told to", async ({ world }) => {
  await expect(world.run("vmctl", "init")).rejects.toThrow("take the defaults with -y");
  await world.run("vmctl", "init", "-y");
  expect(fs.statSync(join(world.home.path, CONFIG)).mode & 0o777).toBe(0o600);
  expect(world.home.read(CONFIG)).toContain("cpu: 2");
  world.home.write({ [CONFIG]: "broken: [" });
  await expect(world.run("vmctl", "init", "-y")).rejects.toThrow("--overwrite");
  await world.run("vmctl", "init", "-y", "--overwrite");
  await world.run("vmctl", "config", "check");
  expect((await world.home.sh(`cat ${CONFIG}.*.bak`)).stdout).toBe("broken: [");
});

test("a config that has been read before is still judged by the file and the links of now", async ({ world }) => {
  const first = await understood(world, FROM_AGSEKIT);
  expect(await understood(world, FROM_AGSEKIT)).toEqual(first);
  expect((await understood(world, FROM_AGSEKIT.replace("cpu: 3", "cpu: 4"))).vms[0].cpu).toBe(4);
  await understood(world, withMounts("source: ~/a"));
  world.home.write({ a: { link: "." } });
  expect(await complaint(world, withMounts("source: ~/a"))).toContain(":4: mounts[0].source: the guest would have");
});
