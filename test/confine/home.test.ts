import * as fs from "node:fs";
import { expect } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { confined, inPlace, MAY_FAIL, onEachTier } from "./each-tier.ts";

onEachTier((test) => {
  test("the user's files are missing from the home, but for those that are granted", async ({ world, project }) => {
    world.home.write({ ".ssh/id": "key", ".config/tool/settings": "read", "notes/todo": "" });
    const grants = ["-r", "../.config/tool", "--write=~/notes"];
    const script = "cat ~/.config/tool/settings; echo done >~/notes/todo; ! (echo >~/.config/tool/new); cat ~/.ssh/id";
    const { stdout, stderr } = await inPlace(project, script, ...grants, MAY_FAIL);
    expect(stdout).toBe("read");
    expect(stderr).toContain(".ssh/id: No such file");
    expect(world.home.read("notes/todo")).toBe("done\n");
    await inPlace(project, "! test -L ~/notes; ! test -e ~/.config/tool; mkdir ~/notes");
    expect((await inPlace(project, "cat ~/notes/todo", ...grants)).stdout).toBe("done");
  });

  test("a program can save ~/.tool.json by lock, temporary file and rename", async ({ world, project }) => {
    const save = (text) =>
      `cd; mkdir .tool.json.lock; echo ${text} >.tool.tmp; mv .tool.tmp .tool.json; rmdir .tool.json.lock`;
    world.home.write({ ".tool.json": "user's" });
    await inPlace(project, save("own"));
    expect((await inPlace(project, "cat ~/.tool.json")).stdout).toBe("own");
    expect(world.home.read(".tool.json")).toBe("user's");
    await inPlace(project, save("granted"), "-w", "../.tool.json");
    expect(world.home.read(".tool.json")).toBe("granted\n");
  });

  test("a file that is both saved by rename and changed in place loses neither version", async ({ world, project }) => {
    world.home.write({ cfg: "first\n" });
    const script = `echo renamed >~/new; mv ~/new ~/cfg; echo edited >>${world.home.path}/cfg`;
    const { stderr } = await inPlace(project, script, "-w", "../cfg");
    expect(world.home.read("cfg")).toBe("renamed\n");
    expect(fs.readFileSync(/that version is in (.*)/.exec(stderr)[1], "utf8")).toBe("first\nedited\n");
    expect((await inPlace(project, "sed -i s/re// ~/cfg", "-w", "../cfg")).stderr).toBe("");
  });

  test("git knows the user, and none of their credentials", async ({ world, project }) => {
    world.home.write({ "work.inc": "[user]\nemail = work@example.invalid\n", ".config/git/ignore": "*.swp\n" });
    const config = `[credential]\nhelper = store\n[http]\nproxy = me:hunter2@proxy.invalid\nextraHeader = Authorization: hunter2\n[github]\ntoken = hunter2
      [commit]\ngpgSign = true\n[includeIf "gitdir:~/proj/"]\npath = work.inc\n`;
    fs.appendFileSync(`${world.home.path}/.gitconfig`, config);
    const script =
      "touch a.swp; git status -s; git commit -q --allow-empty -m x; git log -1 --format='%an %ae'; git config -l";
    const { stdout } = await confined(project, script);
    expect(stdout).toMatch(/^Test work@example.invalid\n/);
    expect(stdout).not.toMatch(/hunter2|store/);
  });

  test("caches last across the forks of a project, and are nobody else's", async ({ world, project }) => {
    world.home.write({ ".npm/host": "", ".cache/host": "", "other/file": "" });
    const env = { XDG_CACHE_HOME: `${world.home.path}/.cache`, npm_config_cache: `${world.home.path}/.npm` };
    await confined(project, `touch \${XDG_CACHE_HOME:-~/.cache}/a \${npm_config_cache:-~/.npm}/b ~/own`, {
      env,
    });
    const list = "ls ~/.cache/ ~/.npm/ | grep -x '[a-z]*.'; ! test -e ~/own";
    expect((await confined(project, list, { env })).stdout).toBe("a\nb");
    expect((await inPlace(world.home.at("other"), "find ~/.cache/ ~/.npm/ -type f")).stdout).toBe("");
    expect(world.home.has(".npm/b") || world.home.has(".cache/a")).toBe(false);
  });

  test("links that a run leaves in its home lead confine nowhere", async ({ world, project }) => {
    world.home.write({ "victim/pnpm/rc": "mine", "victim/file": "mine", ".tool.json": "mine", ".ssh/id": "key" });
    const victim = `${world.home.path}/victim`;
    const script = `cd; rm -rf .config .gitconfig .zshrc .npm; ln -s ${victim} .config; ln -s ${victim}/file .gitconfig; mkfifo .zshrc
      ln -sf ${world.home.path}/.ssh/id .tool.json; mkdir .npm; printf '.config/file\\0../x\\0/' >.confine-inventory; chmod 0 .npm .`;
    const before = readTree(victim);
    await inPlace(project, script, "-w", "../.tool.json");
    expect((await inPlace(project, "git config user.name")).stdout).toBe("Test");
    expect(readTree(victim)).toEqual(before);
    expect(world.home.read(".tool.json")).toBe("mine");
  });

  test("a mirror and a private certificate authority carry over, without tokens", async ({ world, project }) => {
    world.home.write({
      "certs/company.pem": "company CERTIFICATE----- ",
      "certs/node.pem": "node CERTIFICATE----- ",
      "certs/private.key": "CERTIFICATE----- PRIVATE KEY hunter2",
      ".npmrc": `registry=https://me:hunter2@mirror.invalid/npm/\r\n//mirror.invalid/npm/:_authToken=hunter2\r\ncafile=${world.home.path}/certs/company.pem\r\n`,
    });
    const env = {
      NODE_EXTRA_CA_CERTS: `${world.home.path}/certs/node.pem`,
      PIP_CERT: `${world.home.path}/certs/private.key`,
      PIP_INDEX_URL: "https://hunter2@mirror.invalid/",
      FTP_PROXY: "me:hunter2@proxy.invalid:3128",
    };
    const script = `cat "$(sed -n s/^cafile=//p ~/.npmrc)" $NODE_EXTRA_CA_CERTS; cat ~/.npmrc; env; ! cat ${world.home.path}/certs/*.key`;
    const { stdout } = await inPlace(project, script, { env });
    expect(stdout).toMatch(/^company .* node .* registry=https:\/\/mirror.invalid\/npm\/\n/);
    expect(stdout).toContain("FTP_PROXY=proxy.invalid:3128");
    expect(stdout).toContain("PIP_INDEX_URL=https://mirror.invalid/");
    expect(stdout).not.toContain("hunter2");
  });

  test("credentials leave the environment, unless -e names them", async ({ project }) => {
    const env = {
      GITHUB_TOKEN: "a",
      ANTHROPIC_API_KEY: "b",
      DATABASE_URL: "postgres://me:c@db/x",
      NPM_TOKEN: "d",
      EDITOR: "e",
    };
    const script = 'echo "$GITHUB_TOKEN$ANTHROPIC_API_KEY$DATABASE_URL$NPM_TOKEN$EDITOR$SET"';
    expect((await inPlace(project, script, "-e", "NPM_TOKEN", "-e", "SET=f=g", { env })).stdout).toBe("def=g");
  });

  test("no grant makes confine's own records writable", async ({ world, project }) => {
    await inPlace(project, "true");
    for (const path of ["", "/.local", "/.local/state/confine/running"]) {
      const result = await inPlace(project, "true", "-w", world.home.path + path, MAY_FAIL);
      expect(result).toMatchObject({ exitCode: 125, stderr: expect.stringContaining("which confine relies on") });
    }
  });
});
