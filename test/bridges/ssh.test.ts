import { spawn } from "node:child_process";
import { join } from "node:path";
import { describe, expect, onTestFinished, vi } from "vitest";
import { makeSshKeys } from "../../packages/bridges/src/ssh/make-keys.ts";
import { inPlace, MAY_FAIL, onEachTier } from "../confine/each-tier.ts";
import { lacks } from "../fixtures/needs.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { makeKey, SSHD, startForge } from "./servers.ts";
import { answering, configure, until } from "./user.ts";

/** The user's own agent, with a new key for each name. */
async function startAgent(world, ...names: string[]) {
  world.env.SSH_AUTH_SOCK = join(world.path, "agent");
  const agent = spawn("ssh-agent", ["-D", "-a", world.env.SSH_AUTH_SOCK], { stdio: "ignore" });
  onTestFinished(() => void agent.kill());
  const keys = await Promise.all(names.map((name) => makeKey(world, name)));
  await until(() => world.has("agent"));
  await world.run("ssh-add", ...keys.map(({ path }) => path));
  return keys;
}

const signWith = (key, namespace = "git") =>
  `echo '${key.line}' > k.pub; echo text | ssh-keygen -Y sign -n ${namespace} -f k.pub`;

describe.skipIf(lacks("ssh", SSHD))("ssh", () => {
  onEachTier((test) => {
    test("a signed commit is pushed under a narrowed network, with the key outside", async ({ world, project }) => {
      const [key] = await startAgent(world, "mine");
      const { port, url, remote } = await startForge(world, key);
      await world.sh(
        "git config --global gpg.format ssh; git config --global user.signingKey '~/.ssh/mine.pub'; git config --global commit.gpgSign true",
      );
      const push = `git push -q ${url} HEAD:refs/heads/work`;
      const script = `! cat ${key.path}; git commit -q --allow-empty -m Signed; git log -1 --format=%G?; ${push}`;
      expect((await inPlace(project, push, "--allow", "ssh", "--net", "npm", MAY_FAIL)).stderr).toContain(
        "is not on the list",
      );
      expect((await inPlace(project, script, "--allow", "ssh", "--net", `127.0.0.1:${port}`)).stdout).toBe("G");
      expect(await remote.git("cat-file", "commit", "work")).toContain("BEGIN SSH SIGNATURE");
    });
  });

  anyTier(
    "only the chosen keys are listed or sign, and only for git; none is added or removed",
    async ({ world, project }) => {
      const [chosen, other] = await startAgent(world, "chosen", "other");
      const listed = async () => (await inPlace(project, "ssh-add -L", "--allow", "ssh")).stdout;
      expect(await listed()).toBe(`${chosen.line}\n${other.line}`);
      configure(world, { ssh: { keys: "~/.ssh/chosen.pub" } });
      expect(await listed()).toBe(chosen.line);
      const attempts = [
        signWith(chosen),
        signWith(other),
        signWith(chosen, "file"),
        "ssh-keygen -qN '' -t ed25519 -f new$$; ssh-add new$$",
        "ssh-add -D",
      ];
      const script = attempts.map((attempt) => `if (${attempt}) >&2; then echo yes; else echo no; fi`).join("\n");
      expect((await inPlace(project, script, "--allow", "ssh")).stdout).toBe("yes\nno\nno\nno\nno");
      expect((await world.run("ssh-add", "-L")).stdout).toBe(`${chosen.line}\n${other.line}`);
      expect((await project.run("sh", "-c", script)).stdout).toBe("yes\nyes\nyes\nyes\nyes");
    },
  );

  anyTier("separate keys are made once, and need no agent of the user's", async ({ world, project }) => {
    vi.stubEnv("HOME", world.home.path).stubEnv("XDG_STATE_HOME", "");
    onTestFinished(() => void vi.unstubAllEnvs());
    const made = await makeSshKeys();
    expect(await makeSshKeys()).toEqual(made);
    configure(world, { ssh: made.settings });
    const { url, remote } = await startForge(world, { line: made.login });
    await inPlace(
      project,
      `git commit -q --allow-empty -m Signed; git verify-commit HEAD; git push -q ${url} main`,
      "--allow",
      "ssh",
    );
    expect(await remote.git("log", "-1", "--format=%s", "main")).toBe("Signed");
    await until(async () => !(await world.run("ps", "-ewwo", "args")).stdout.includes(`-a ${world.path}`));
  });

  anyTier(
    "where it is set to ask, a refusal and no answer both leave the text unsigned",
    async ({ world, project }) => {
      const [key] = await startAgent(world, "mine");
      configure(world, { ssh: { ask: true } });
      const run = inPlace(project, `${signWith(key)}; ${signWith(key)}`, "--allow", "ssh", MAY_FAIL);
      const { stdout, stderr, asked } = await answering(world, ["yes", "no"], run);
      expect([stdout.match(/BEGIN/g).length, asked[0].title]).toEqual([
        1,
        expect.stringMatching(/^Sign a commit.*mine SHA256:/),
      ]);
      expect(stderr).toContain("confine: waiting for approval");
      configure(world, { ssh: { ask: true }, ask: { wait: "0.1s" } });
      expect((await inPlace(project, signWith(key), "--allow", "ssh", MAY_FAIL)).stdout).toBe("");
    },
  );

  anyTier("oversized, malformed, stalled and flooding clients leave the agent usable", async ({ world, project }) => {
    const [key] = await startAgent(world, "mine");
    project.write({
      "clients.cjs": `const dial = (hex) => { const s = require("net").connect(process.env.SSH_AUTH_SOCK).on("error", () => {}); s.write(hex, "hex"); return s; };
      (async () => {
        dial("00000010ff");
        dial("000000010b".repeat(200000));
        console.log((await dial("7fffffff0b").toArray().catch(() => [])).length);
        for (const hex of ["000000050dffffffff", "0000000163"]) console.log((await require("events").once(dial(hex), "data"))[0].toString("hex"));
        require("child_process").execSync("ssh-add -L", { stdio: "inherit" });
        process.exit();
      })()`,
    });
    expect((await inPlace(project, "node clients.cjs", "--allow", "ssh")).stdout).toBe(
      `0\n0000000105\n0000000105\n${key.line}`,
    );
  });

  anyTier("with no agent, or a key that is not there, the run does not start", async ({ world, project }) => {
    expect((await inPlace(project, "true", "--allow", "ssh", MAY_FAIL)).stderr).toContain("no ssh-agent is running");
    configure(world, { ssh: { keys: "~/.ssh/gone" } });
    expect(await inPlace(project, "true", "--allow", "ssh", MAY_FAIL)).toMatchObject({
      exitCode: 125,
      stderr: expect.stringContaining("gone.pub: is no public key"),
    });
  });
});
