import { expect } from "vitest";
import { inPlace, MAY_FAIL, onEachTier } from "../confine/each-tier.ts";
import { freePort, greeting, serve } from "../fixtures/loopback.ts";
import { lacks } from "../fixtures/needs.ts";
import { hasNamespaces } from "../fixtures/tiers.ts";
import { test as anyTier } from "../fixtures/world.ts";
import { LOGIN, startProvider } from "./servers.ts";
import { answering, configure, hostBrowser, hostProgram, notingBrowser, QUIET_CHROMIUM, until } from "./user.ts";

const logIn = (project, address, port, ...args) => {
  project.write({ "login.cjs": LOGIN });
  return inPlace(project, `node login.cjs ${address} ${port}`, ...args);
};

onEachTier((test) => {
  test.skipIf(lacks("chromium"))(
    "an OAuth code comes back through Chromium to a sandbox with no network",
    async ({ world, project }) => {
      const provider = await startProvider();
      hostBrowser(world, `chromium ${QUIET_CHROMIUM} --dump-dom "$1" > ${world.path}/page; touch ${project.path}/done`);
      const run = logIn(project, `http://localhost:${provider.port}/authorize`, await freePort(), "--net", "none");
      const { stdout, asked } = await answering(world, ["yes"], run);
      expect(stdout).toMatch(/^\/back\?code=c0de&state=s1 .*\n\/welcome/);
      expect(asked[0].title).toMatch(/not held to the run's list.*goes to the sandbox/);
      expect(stdout).not.toContain("private");
      expect(world.read("page")).toContain("The login has reached the sandbox");
    },
  );

  test("only the awaited redirect is carried in, and only once", async ({ world, project }) => {
    const opened = notingBrowser(world);
    const port = await freePort();
    const run = answering(world, ["yes"], logIn(project, "http://a.test/", port, "--net", "none"));
    await until(() => opened().length);
    const visit = async (path, options?) => (await fetch(`http://127.0.0.1:${port}${path}`, options)).status;
    expect([
      await visit("/other?state=s1"),
      await visit("/back?state=forged"),
      await visit("/back?state=s1", { method: "PUT" }),
    ]).toEqual([404, 404, 404]);
    expect(await visit("/back", { method: "POST", body: "code=1&state=s1" })).toBe(200);
    await expect(visit("/back?state=s1")).rejects.toThrow();
    project.write({ done: "" });
    expect((await run).stdout).toBe("/back no cookie\n/welcome no cookie");
  });
});

anyTier.skipIf(!hasNamespaces)(
  "a login is not begun where another program of the host would get its code",
  async ({ world, project }) => {
    const opened = notingBrowser(world);
    const { port } = await serve({ host: "127.0.0.1", port: 0 });
    const { stderr } = await answering(
      world,
      ["yes"],
      logIn(project, "http://a.test/", port, "--net", "none", MAY_FAIL),
    );
    expect(stderr).toContain(`port ${port}, which another program on the host is using`);
    expect([opened(), await greeting(port)]).toEqual([[], "hello\n"]);
  },
);

anyTier(
  "listed domains skip the question, but not under a narrowed network, nor without end",
  async ({ world, project }) => {
    const opened = notingBrowser(world);
    configure(world, { open: { domains: "a.test, *.b.test" } });
    const script = "for page in a.test x.b.test a.test.evil.test; do xdg-open https://$page || true; done";
    expect((await answering(world, ["no"], inPlace(project, script))).asked).toMatchObject([
      { quoted: ["https://a.test.evil.test/"] },
    ]);
    expect(
      (await answering(world, ["no"], inPlace(project, "xdg-open https://a.test", "--net", "a.test", MAY_FAIL))).asked,
    ).toHaveLength(1);
    expect(opened()).toEqual(["https://a.test/", "https://x.b.test/"]);
    const { stderr } = await inPlace(project, "while xdg-open https://a.test; do :; done");
    expect([opened().length, stderr]).toEqual([12, expect.stringContaining("more than 10 times in a minute")]);
  },
);

anyTier(
  "what is no plain web address is refused unasked, and a browser that fails is reported",
  async ({ world, project }) => {
    hostBrowser(world, "exit 3");
    configure(world, { open: { domains: "a.test" } });
    const targets = `file:///etc/passwd javascript:1 README.md https://a.test@b.test/ https://b.test/${"x".repeat(9000)} https://a.test/`;
    const { stderr } = await inPlace(project, `for target in ${targets}; do ! xdg-open $target; done`);
    expect(stderr.match(/only http|a login in it|longer than|did not start|waiting/g).join()).toBe(
      "only http,only http,only http,a login in it,longer than,did not start",
    );
  },
);

anyTier(
  "with no desktop nobody is asked, unless BROWSER names a way to open the address",
  async ({ world, project }) => {
    hostProgram(world, "xdg-open", `touch ${world.path}/started`);
    configure(world, { ask: { dialog: "none" } });
    const open = (env) => answering(world, ["yes"], inPlace(project, "$BROWSER https://a.test/", { ...MAY_FAIL, env }));
    expect(await open({})).toMatchObject({ asked: [], stderr: expect.stringContaining("open the address yourself") });
    expect(world.has("started")).toBe(false);
    expect((await open({ WAYLAND_DISPLAY: "none" })).asked).toHaveLength(1);
    await until(() => world.has("started"));
  },
);
