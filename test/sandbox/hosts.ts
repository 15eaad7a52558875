import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test as plain } from "vitest";
import { abiVersion } from "../../packages/landlock-ffi/src/index.ts";
import { isRoot, lacks } from "../fixtures/needs.ts";
import { TIERS, useTier } from "../fixtures/tiers.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { makeWorld } from "../fixtures/world.ts";

const isLinux = process.platform === "linux";
const [namespaces, supervisor] = TIERS;
const abi = abiVersion();

/** The way to run confine as if on another host: see older-host.cjs. */
export const asIfOn = (world, settings: string): string => {
  fs.copyFileSync(join(import.meta.dirname, "older-host.cjs"), join(world.path, "older-host.cjs"));
  return `env ${settings} node -r '${world.path}/older-host.cjs'`;
};

const HOSTS = [
  ...TIERS.flatMap((tier) => (isRoot ? [true, false] : [false]).map((asRoot) => ({ tier, abi, asRoot, pretence: "" }))),
  ...(abi >= 9 ? [{ tier: namespaces, abi: 2, asRoot: false, pretence: "ABI=2 PLAIN_BWRAP=1" }] : []),
  { tier: supervisor, abi: 2, asRoot: isRoot, pretence: "ABI=2 DOCKER=1" },
];

/** A project, with a folder of the user's beside it, and ways to run scripts there with and without confine. */
async function makeBox(world, user) {
  const base = fs.mkdtempSync(join(world.home.path, "box-"));
  if (user.uid) fs.chownSync(base, user.uid, user.gid);
  const [project, outside] = [world.at(`${base}/proj`), world.at(`${base}/outside`)];
  await world.at(base).sh("mkdir proj outside; echo secret > outside/file; chmod 644 outside/file", user);
  const options = { ...user, env: { OUT: outside.path, TMPDIR: base }, reject: false };
  const confine = (args: string[], more = {}) => project.run("confine", "-d", ".", ...args, { ...options, ...more });
  const unconfined = (script: string, more = {}) => project.run("bash", "-c", script, { ...options, ...more });
  const confined = (script: string, flags: string[] = [], more = {}) =>
    confine([...flags, "-e", "OUT", "bash", "-c", script], more);

  /** Runs each script, and returns the names of those that succeed. */
  async function successes(run, scripts: Record<string, string>) {
    const lines = Object.entries(scripts).map(([name, script]) => `(${script}\n) >&2 && echo '${name}'`);
    const { stdout, stderr } = await run(`${lines.join("\n")}\necho done`);
    const names = stdout.split("\n");
    expect(names.pop(), stderr).toBe("done");
    return { names, stderr };
  }

  async function expectAllWork(run, scripts) {
    const { names, stderr } = await successes(run, scripts);
    expect(names, stderr).toEqual(Object.keys(scripts));
  }

  return {
    project,
    outside,
    options,
    confine,
    confined,
    unconfined,
    /** Each script succeeds under confine. */
    allows: (scripts, flags = []) => expectAllWork((script) => confined(script, flags), scripts),
    /** Each script succeeds without confine. Then, after `reset`, each fails under it. */
    async refuses(scripts, { flags = [], reset = () => {} } = {}) {
      await expectAllWork(unconfined, scripts);
      await reset();
      expect((await successes((script) => confined(script, flags), scripts)).names).toEqual([]);
    },
  };
}

/** Registers `suite(test, host)` for each tier, as root and not, and as on old kernels. Its tests get a `box`. */
export function onEachHost(suite, ...programs: string[]): void {
  const isMissing = isLinux && lacks("perl", ...programs);
  for (const host of isLinux ? HOSTS : []) {
    const title = `${host.tier.name}, ${host.asRoot ? "root" : "user"}${host.pretence ? `, as with ${host.pretence}` : ""}`;
    describe.skipIf(isMissing || host.tier.isMissing)(title, () => {
      let world = null;
      let user = {};
      beforeAll(() => {
        world = makeWorld();
        useTier(world, host.pretence ? { via: asIfOn(world, host.pretence) } : host.tier);
        user = host.asRoot ? {} : unprivileged(world);
      });
      afterAll(() => world.remove());
      suite(plain.extend({ box: async ({}, use) => use(await makeBox(world, user)) }), host);
    });
  }
}

/** A shell command that runs Perl, which can make any system call and starts quickly under emulation. */
export const perl = (code: string): string => `perl -MSocket -MFcntl -e '${code}'`;

/** A system call's number on this processor. */
export const call = (x64: number, arm64: number): number => (process.arch === "x64" ? x64 : arm64);

/** Waits for something that a process is about to do. */
export const soon = (read: () => unknown) => expect.poll(read, { timeout: 100_000, interval: 25 });

/** The processes that have `marker` in their command line. */
export const processesWith = (marker: string): string[] =>
  fs.readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  });
