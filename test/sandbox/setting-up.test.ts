import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { hasNamespaces, TIERS, useTier } from "../fixtures/tiers.ts";
import { unprivileged } from "../fixtures/unprivileged.ts";
import { checkout, test } from "../fixtures/world.ts";
import { asIfOn } from "./hosts.ts";

const tierOf = async (project, prefix: string) =>
  /^sandbox +(.*)/m.exec((await project.sh(`${prefix} confine -d . --explain true`)).stdout)?.[1];

/** A prefix that runs a command as root of a user namespace, after a script has changed the mounts there. */
const afterMounting = (script: string) => `unshare --map-root-user --mount sh -ec '${script}; exec "$@"' sh`;

async function expectRefusal(project, prefix: string, message: RegExp) {
  const { exitCode, stderr } = await project.sh(`${prefix} -d . touch ran`, { reject: false });
  expect([exitCode, stderr, project.has("ran")]).toEqual([125, expect.stringMatching(message), false]);
}

if (process.platform === "linux") {
  test.for([
    ["0", /Landlock/],
    ["1", /Landlock is too old\n.*5\.19/],
  ])("with Landlock ABI %s the command does not run", async ([abi, message], { world, project }) => {
    await expectRefusal(project, `${asIfOn(world, `ABI=${abi}`)} ${world.path}/bin/confine`, message);
  });

  describe.for(TIERS)("$name", (tier) => {
    const onTier = test.skipIf(tier.isMissing);

    onTier("a stage that cannot start is a failure, and the command does not run", async ({ world, project }) => {
      fs.cpSync(join(checkout, "packages/confine/dist"), join(world.path, "dist"), { recursive: true });
      world.write({
        "dist/sandbox-stage.cjs": 'console.error("it is broken"); process.exit(0)',
        "node_modules/koffi": { link: join(checkout, "node_modules/koffi") },
      });
      await expectRefusal(project, `${tier.via} ${world.path}/dist/confine.cjs`, /cannot be set up: it is broken/);
    });

    onTier("a Node that the policy does not open still sets up the sandbox", async ({ world, project }) => {
      world.write({ "private/note": "mine" });
      fs.copyFileSync(process.execPath, join(world.path, "private/node"));
      fs.symlinkSync(join(dirname(process.execPath), "../lib"), join(world.path, "lib"));
      const script = `${tier.via} "$0/private/node" "$0/bin/confine" -d . sh -c "cat $0/private/note || echo closed"`;
      expect((await project.run("sh", "-c", script, world.path)).stdout).toBe("closed");
    });

    onTier("a folder on standard input is refused", async ({ world, project }) => {
      useTier(world, tier);
      await expectRefusal(project, "< .. confine", /standard input: is a folder/);
    });

    onTier.skipIf(!hasNamespaces)(
      "root cannot read the system's secrets, only its settings",
      async ({ world, project }) => {
        await world.sh(`mkdir -p etc/app etc/keys; echo open > etc/app/open; echo secret | tee etc/app/key etc/keys/key
        chmod 755 etc etc/app; chmod 644 etc/app/open etc/keys/key; chmod 640 etc/app/key; chmod 700 etc/keys`);
        const prefix = `${afterMounting(`mount --bind ${world.path}/etc /usr/local/etc`)} ${tier.via}`;
        const script = "sh -c 'cd /usr/local/etc; cat app/open app/key keys/key; ls keys; true'";
        expect((await project.sh(`${prefix} ${script}`)).stdout).toBe("open\nsecret\nsecret\nkey");
        expect((await project.sh(`${prefix} confine -d . ${script}`)).stdout).toBe("open");
      },
    );

    onTier.skipIf(!hasNamespaces)(
      "resolv.conf can be read where it leads into /run, and no more",
      async ({ world, project }) => {
        world.write({
          "etc/resolv.conf": { link: "../run/dns/stub" },
          "run/dns/stub": "dns\n",
          "run/dns/other": "other\n",
        });
        const prefix = `${afterMounting(`mount --bind ${world.path}/run /run; mount --bind ${world.path}/etc /etc`)} ${tier.via}`;
        const script = "sh -c 'cat /etc/resolv.conf /run/dns/other; true'";
        expect((await project.sh(`${prefix} ${script}`)).stdout).toBe("dns\nother");
        expect((await project.sh(`${prefix} confine -d . ${script}`)).stdout).toBe("dns");
      },
    );
  });

  describe.skipIf(!hasNamespaces)("on a host that has namespaces", () => {
    test("the supervisor takes over where they are forbidden, though they worked before", async ({ project }) => {
      expect(await tierOf(project, "")).toMatch(/^namespaces/);
      const forbidding = "bwrap --dev-bind / / --unshare-user --disable-userns";
      expect(await tierOf(project, forbidding)).toMatch(/^supervisor.*no namespaces: bwrap: /);
      const { stderr } = await project.sh(`${forbidding} confine -d . sh -c 'touch ran; chmod 700 ..; true'`);
      expect([project.has("ran"), stderr]).toEqual([true, expect.stringContaining("Permission denied")]);
    });

    test("the supervisor takes over where bwrap is broken, and a bwrap on PATH is never run", async ({
      world,
      project,
    }) => {
      world.write({ "bin/bwrap": `#!/bin/sh\ntouch ${world.path}/ran` });
      fs.chmodSync(join(world.path, "bin/bwrap"), 0o755);
      const masked = afterMounting(
        "for f in /usr/bin/bwrap /usr/local/bin/bwrap; do ! test -e $f || mount --bind /dev/null $f; done",
      );
      expect(await tierOf(project, masked)).toMatch(/^supervisor/);
      expect(world.has("ran")).toBe(false);
    });

    test.for(["root", "user"])(
      "the stage builds the same root as bwrap does, for %s",
      async (who, { world, project }) => {
        project.write({ ".gitignore": ".env\n", ".env": "secret", "deep/down/file": "" });
        await project.commit();
        const ways = ["", `${asIfOn(world, "PLAIN_BWRAP=1")} ${world.path}/bin/`];
        const user = who === "user" ? unprivileged(world) : {};
        const script =
          "cut -d' ' -f5,6 /proc/self/mountinfo | sort; cd /dev; stat -c '%N %A' / /tmp . *; grep Cap[IPEA] /proc/self/status";
        const seen: string[][] = [];
        for (const way of ways) {
          const { stdout } = await project.sh(
            `rm -rf ~/.cache/paddock; ${way}confine -d . -r deep/down --lockdown sh -c "${script}"`,
            user,
          );
          seen.push(stdout.replaceAll(/passing\/[^/ ]+/g, "").split("\n"));
        }
        const isStagesOwn = (line: string) =>
          /\.confine\/|'core'/.test(line) ||
          (!process.execPath.startsWith("/usr/") && line.startsWith(join(process.execPath, "../..")));
        expect(seen.map((lines) => lines.some((line) => line.startsWith("/dev/.confine/")))).toEqual([false, true]);
        expect(seen[0].filter((line) => !isStagesOwn(line))).toEqual(seen[1].filter((line) => !isStagesOwn(line)));
        expect(seen[0].join()).toMatch(/\/\.env ro,nosuid,nodev.*\/deep rw,.*\/deep\/down ro,/);
      },
    );

    test.skipIf(lacks("strace"))("a run that is refused while bwrap starts leaves no process", async ({ project }) => {
      await project.run("confine", "-d", ".", "true");
      // Each bwrap lingers in its first capset, before its child may go on. strace ends with the last process.
      const slowed = "strace -f --seccomp-bpf -o ../calls -e trace=capset -e inject=capset:delay_enter=400ms:when=1";
      await expectRefusal(project, `timeout -s KILL 60 ${slowed} confine -r missing`, /missing/);
    });

    test("what a hook mounts is what the command sees, and not the folder below it", async ({ world, project }) => {
      world.home.write({
        "data/below": "",
        prepare: "#!/bin/sh\nmount -t tmpfs none ~/data && touch ~/data/above && echo {}",
        ".config/confine/config.yaml": "hooks:\n  data: ~/prepare\n",
      });
      await project.run("confine", "--trust", "--force");
      const { stdout } = await project.sh(`${afterMounting("true")} confine -d . -r ../data ls ../data`);
      expect(stdout).toBe("above");
    });

    test("a hidden file can be neither read, changed nor removed, and git sees nothing new", async ({ project }) => {
      project.write({ ".gitignore": ".env\n" });
      await project.commit();
      project.write({ ".env": "secret" });
      const script =
        "cat .env; echo x > .env; chmod 777 .env; mv .env moved; ln .env link; rm -f .env; git status --short";
      expect((await project.run("confine", "-d", ".", "sh", "-c", script)).stdout).toBe("");
      expect(project.read(".env")).toBe("secret");
      expect((await project.run("sh", "-c", script)).stdout).toContain("secret");
    });
  });
}
