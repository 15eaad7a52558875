import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { LOGIN, makeKey, SSHD, startForge, startGitHub, startProvider, TOKEN } from "../bridges/servers.ts";
import { answering, hostProgram, startDesktop } from "../bridges/user.ts";
import { freePort } from "../fixtures/loopback.ts";
import { lacks } from "../fixtures/needs.ts";
import { checkout } from "../fixtures/world.ts";
import { site } from "../proxy/servers.ts";

/** Shows what the bridge's Chromium finds at a server in the guest, and at the port that its argument names. */
const BROWSE = `const server = require("http").createServer((_, response) => response.end("the guest's site"));
server.listen(0, "127.0.0.1", async () => {
  const browser = await require("playwright-core").chromium.connectOverCDP(process.env.PADDOCK_BROWSER, { timeout: 0 });
  const page = await browser.contexts()[0].newPage();
  for (const port of [server.address().port, process.argv[2]])
    console.log(await page.goto("http://localhost:" + port, { timeout: 0 }).then((reply) => reply.text(), () => "closed"));
  process.exit();
});`;

/** The bridges that `runCases` leaves out, on the same machine. */
export function bridgeCases(box): void {
  const isMissing = lacks("Xvfb", "xclip", "chromium", "curl", "gh", "openssl", SSHD);

  test.skipIf(isMissing)("an agent logs in, pastes, pushes, browses and shows a page from the guest", async () => {
    const { world } = box;
    const before = { ...world.env };
    onTestFinished(() => {
      for (const name of Object.keys(world.env)) delete world.env[name];
      Object.assign(world.env, before);
    });
    const project = world.home.at("bridged");
    project.write({ "login.cjs": LOGIN, "browse.cjs": BROWSE, "page.html": "the guest's page" });
    await project.git("init", "-q");
    await project.commit();
    const playwright = fs.realpathSync(join(checkout, "packages/bridges/node_modules/playwright-core"));
    fs.cpSync(playwright, join(project.path, "node_modules/playwright-core"), { recursive: true });

    const key = await makeKey(world, "mine");
    const [forge, served] = [await startForge(world, key), await startGitHub(world)];
    const [provider, stranger] = [await startProvider(), await site()];
    // The servers run as this process's user, to whom the repositories do not belong.
    for (const home of [world, world.home]) await home.git("config", "-f", ".gitconfig", "safe.directory", "*");
    await startDesktop(world);
    await world.run("xclip", "-selection", "clipboard", { input: "copied", stdout: "ignore", stderr: "ignore" });
    const browser = `cd; curl -sL --noproxy '*' "$1" | tee -a seen | sed -n 's/.* src="\\([^"]*\\)".*/\\1/p' |
      xargs -r curl -s --noproxy '*' >> seen; touch ${project.path}/done`;
    box.configure({
      agents: { probe: { type: "probe", http_proxy: "", env: { GIT_CONFIG_COUNT: "0" } } },
      mounts: [{ source: project.path }],
      bridges: {
        ask: { dialog: "none" },
        open: { program: hostProgram(world, "browser", browser) },
        view: { program: "no-chromium" },
        ssh: { keys: key.path, signing_key: key.path },
        services: { forge: forge.port },
      },
    });

    const script = `node=$(readlink /proc/$PPID/exe)
      $node login.cjs ${provider.url}/ ${await freePort()}
      pbpaste; echo; echo pasted | pbcopy
      git -c user.name=A -c user.email=a@example.invalid commit -q --allow-empty -m Signed; git push -q ${forge.url} main
      ssh -TG forge | grep hashknownhosts
      git ls-remote --heads https://github.com/home/bridged | cut -f2
      curl -sSf -H "authorization: token $GH_TOKEN" -d '' https://api.github.com/repos/o/r/forks; echo
      $node browse.cjs ${stranger.port}
      xdg-open page.html; env > variables`;
    const allow = ["--allow", "clipboard,ssh,forge,gh,browser,view"];
    const run = project.run("vmctl", "run", "-y", ...allow, "probe", "sh", "-ec", script);
    const { stdout, asked } = await answering(world, Array(5).fill("yes"), run);

    expect(stdout.split("\n")).toEqual([
      "/back?code=c0de&state=s1 no cookie",
      "/welcome no cookie",
      "copied",
      // That is not the default of ssh, but a line in the guest's /etc/ssh.
      "hashknownhosts yes",
      "refs/heads/main",
      expect.stringContaining("someone"),
      "the guest's site",
      "closed",
    ]);
    expect([asked.length, stranger.requests, served().at(-1)]).toEqual([5, [], "POST /repos/o/r/forks"]);
    expect((await world.run("xclip", "-selection", "clipboard", "-out")).stdout).toBe("pasted");
    expect(await forge.remote.git("cat-file", "commit", "main")).toContain("BEGIN SSH SIGNATURE");
    expect(project.read("variables")).not.toContain(TOKEN);
    await expect.poll(() => world.home.read("seen")).toMatch(/has reached the sandbox.*the guest's page/s);
    await project.run("vmctl", "umount");
  });
}
