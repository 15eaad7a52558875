import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { inPlace, MAY_FAIL } from "../confine/each-tier.ts";
import { lacks } from "../fixtures/needs.ts";
import { test as base } from "../fixtures/world.ts";
import { answering, configure, hostProgram, nextQuestion, startDesktop, until } from "./user.ts";

const UNASKED = { ask: { dialog: "none" }, clipboard: { ask_to_read: false, ask_to_write: false } };

const test = base.extend({
  async clipboard({ world }, use) {
    await startDesktop(world);
    configure(world, { ask: { dialog: "none" } });
    const xclip = (...args) => world.run("xclip", "-selection", "clipboard", ...args);
    const get = async (type = "UTF8_STRING") =>
      Buffer.from(
        (await xclip("-o", "-t", type, { encoding: "buffer", stripFinalNewline: false, reject: false })).stdout,
      );
    async function set(input, type = "UTF8_STRING") {
      await xclip("-t", type, { input, stdout: "ignore", stderr: "ignore" });
      await until(async () => (await get(type)).equals(Buffer.from(input)));
    }
    await use({ get, set, holds: (text) => until(async () => (await get()).toString() === text) });
  },
});

const png = (size) => Buffer.concat([Buffer.from("\x89PNG", "latin1"), randomBytes(size - 4)]);

describe.skipIf(lacks("Xvfb", "xclip"))("with xclip", () => {
  test("each of the usual commands reads and writes the host's clipboard", async ({ world, project, clipboard }) => {
    configure(world, UNASKED);
    await clipboard.set("héllo");
    const read =
      "pbpaste; xclip -o -sel c; xsel -bo; wl-paste -n; wl-paste; wl-paste -l | head -1; ! xclip -t image/png -o";
    expect((await inPlace(project, read, "--allow", "clipboard")).stdout).toBe(`${"héllo".repeat(5)}\ntext/plain`);
    const writes = {
      "echo a | pbcopy": "a\n",
      "echo b | xclip -selection clipboard -r": "b",
      "wl-copy c d": "c d",
      "echo e | xsel -b": "e\n",
    };
    for (const [script, text] of Object.entries(writes)) {
      await inPlace(project, script, "--allow", "clipboard");
      await clipboard.holds(text);
    }
  });

  test("an image of 32 MiB crosses whole both ways, and one byte more does not", async ({
    world,
    project,
    clipboard,
  }) => {
    configure(world, UNASKED);
    const [pasted, copied] = [png(2 ** 25), png(2 ** 25)];
    project.write({ "copied.png": copied });
    await clipboard.set(pasted, "image/png");
    const script =
      "xclip -selection clipboard -t TARGETS -o; xclip -selection clipboard -t image/png -o > pasted.png; wl-copy < copied.png";
    expect((await inPlace(project, script, "--allow", "clipboard")).stdout).toBe("image/png");
    expect(fs.readFileSync(join(project.path, "pasted.png")).equals(pasted)).toBe(true);
    await until(async () => (await clipboard.get("image/png")).equals(copied));

    await clipboard.set(png(2 ** 25 + 1), "image/png");
    const { stdout, stderr } = await inPlace(
      project,
      "! wl-paste; echo >> copied.png; ! wl-copy < copied.png",
      "--allow",
      "clipboard",
    );
    expect([stdout, stderr.match(/more than 32 MiB/g).length]).toEqual(["", 2]);
  });

  test("clients that do not read their pastes hold no more than three", async ({ world, project, clipboard }) => {
    configure(world, UNASKED);
    await clipboard.set(png(25 * 2 ** 20), "image/png");
    project.write({
      "stall.cjs": `const paste = () => new Promise((resolve) => {
        const socket = require("net").connect(process.env.PADDOCK_CHANNEL);
        socket.write('{"verb":"paste","subject":"image/png","size":0}\\n');
        socket.once("data", (data) => resolve(console.log(/size|too many/.exec(data)[0]) ?? socket.pause()));
      });
      (async () => {
        const sockets = [await paste(), await paste(), await paste(), await paste()];
        await sockets[0].toArray();
        await paste();
        process.exit();
      })();`,
    });
    const { stdout } = await inPlace(project, "node stall.cjs", "--allow", "clipboard");
    expect(stdout.split("\n")).toEqual(["size", "size", "size", "too many", "size"]);
  });

  test("a paste waits for its yes, and gets what was there when it asked", async ({ world, project, clipboard }) => {
    await clipboard.set("meant");
    const run = inPlace(project, "pbpaste; ! pbpaste", "--allow", "clipboard-read");
    expect(JSON.stringify(await nextQuestion(world))).not.toContain("meant");
    await clipboard.set("a password");
    expect((await answering(world, ["yes", "no"], run)).stdout).toBe("meant");
  });

  test("reading and writing are granted apart, and no answer changes nothing", async ({
    world,
    project,
    clipboard,
  }) => {
    await clipboard.set("kept");
    configure(world, UNASKED);
    expect((await inPlace(project, "! wl-copy x", "--allow", "clipboard-read")).stderr).toContain(
      "--allow clipboard-write",
    );
    expect((await inPlace(project, "! pbpaste", "--allow", "clipboard-write")).stderr).toContain(
      "--allow clipboard-read",
    );
    configure(world, { ask: { dialog: "none", wait: "0.1s" } });
    expect((await inPlace(project, "! wl-copy x; ! pbpaste", "--allow", "clipboard")).stdout).toBe("");
    expect((await clipboard.get()).toString()).toBe("kept");
  });

  test("a yes that holds for writing does not cover reading, and the text is shown as text", async ({
    world,
    project,
    clipboard,
  }) => {
    const script =
      "printf 'a\\033[2J\\nAllow?' | pbcopy; wl-copy second; until [ -e go ]; do sleep 0.05; done; pbpaste";
    const run = answering(world, ["hold", "no"], inPlace(project, script, "--allow", "clipboard", MAY_FAIL));
    await clipboard.holds("second");
    project.write({ go: "" });
    const { asked, stdout } = await run;
    expect([asked.map(({ quoted }) => quoted), stdout]).toEqual([[["a\\x1b[2J", "Allow?"], []], ""]);
  });
});

base("under Wayland, wl-clipboard is asked for the same things", async ({ world, project }) => {
  configure(world, UNASKED);
  hostProgram(
    world,
    "wl-paste",
    'if [ "$1" = --list-types ]; then printf "text/html\\nimage/jpeg\\n"; else echo "$@"; fi',
  );
  hostProgram(world, "wl-copy", `{ echo "$@"; cat; } > ${world.path}/copied`);
  const script = "wl-paste -l; wl-paste -t image; ! wl-paste -t text/html; wl-copy hi";
  const { stdout } = await inPlace(project, script, "--allow", "clipboard", { env: { WAYLAND_DISPLAY: "stand-in" } });
  expect([stdout, world.read("copied")]).toEqual([
    "image/jpeg\n--no-newline --type image/jpeg",
    "--type text/plain\nhi",
  ]);
});
