import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "vitest";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { confined, MAY_FAIL, onEachTier } from "./each-tier.ts";

onEachTier((test, tier) => {
  test("--explain shows the policy, with no secret, and makes no fork", async ({ world, project }) => {
    world.home.write({ "notes/todo": "" });
    const env = { GITHUB_TOKEN: "hunter1", NPM_TOKEN: "hunter2", PLAIN: "hunter3" };
    const args = ["-w", "../notes", "-e", "NPM_TOKEN", "-e", "A=hunter4", "touch", "ran", "--token=hunter5"];
    const { stdout } = await project.run("confine", "--explain", ...args, { env });
    expect(stdout).toMatch(new RegExp(`^sandbox +${tier.name}`, "m"));
    expect(stdout).toMatch(/write +\S+\/proj\.1 +the fork/);
    expect(stdout).toMatch(/write +\S+\/notes +-w \.\.\/notes/);
    expect(stdout).toMatch(/GITHUB_TOKEN +may hold a credential/);
    expect(stdout).not.toContain("hunter");
    expect(["proj.1", ".proj.1.base", "proj/ran", ".local/state"].filter(world.home.has)).toEqual([]);
  });

  test("--why agrees with the sandbox, and its advice works", async ({ world, project }) => {
    world.home.write({ "notes/todo": "text" });
    const file = `${world.home.path}/notes/todo`;
    const why = async (...args) => (await project.run("confine", "--why", file, ...args)).stdout;
    const can = async (...args) =>
      (await confined(project, `cat ${file} >/dev/null && echo read; echo >>${file} && echo write`, ...args, MAY_FAIL))
        .stdout;

    expect(await why()).toBe(`${file}: closed
  rule: what no rule opens is closed
  to read it: -r ../notes/todo
  to write it: -w ../notes/todo`);
    expect(await can()).toBe("");
    expect(await why("-r", "../notes")).toMatch(/readable, not writable\n.*\(-r \.\.\/notes\)\n {2}to write it/);
    expect(await can("-r", "../notes")).toBe("read");
    expect(await why("-w", "../notes/todo")).toContain("readable and writable");
    expect(await can("-w", "../notes/todo")).toBe("read\nwrite");
  });

  test("--why explains the source, a secret file and a socket", async ({ world, project }) => {
    const why = async (...args) => (await project.run("confine", "--why", ...args)).stdout;
    project.write({ ".gitignore": ".env", ".env": "" });
    expect(await why("README.md")).toMatch(/closed\n.*\n.*the fork's copy, \.\.\/proj\.1\/README\.md/);
    expect(await why(".env")).toContain(".worktreeinclude");
    expect(await why(".env", "-d", ".")).toMatch(/closed\n.*may hold secrets.*\n.*-r \.env/);
    const server = createServer().listen(`${world.path}/engine`);
    await once(server, "listening");
    expect(await why("../../engine")).toMatch(/closed\n.*\n.*--socket \.\.\/\.\.\/engine\n.*vmctl/);
    expect(await why("../../engine", "--socket", "../../engine")).toContain("engine: open");
    server.close();
  });

  test("--doctor names the tier, and finds each promise kept", async ({ world }) => {
    const { stdout } = await world.run("confine", "--doctor", unprivileged(world));
    expect(stdout).toContain(`tier: ${tier.name}`);
    for (const promise of [1, 2, 3, 4, 5, 6]) expect(stdout).toMatch(new RegExp(`^ok +promise ${promise}`, "m"));
    expect(stdout).not.toMatch(/FAILED|untested/);
  });
});
