import { join } from "node:path";
import { describe, expect, onTestFinished } from "vitest";
import { inPlace, MAY_FAIL } from "../confine/each-tier.ts";
import { lacks } from "../fixtures/needs.ts";
import { test } from "../fixtures/world.ts";
import {
  answering,
  configure,
  hostProgram,
  nextQuestion,
  notingBrowser,
  startDesktop,
  until,
  waiting,
} from "./user.ts";

async function terminal(world, command: string) {
  const tmux = (...args) => world.run("tmux", "-S", join(world.path, "tmux"), "-f", "/dev/null", "-u", ...args);
  await tmux("new-session", "-d", "-x", "150", "-y", "60", `${command}; echo status $?; cat`);
  const pid = Number((await tmux("display", "-p", "#{pid}")).stdout);
  onTestFinished(() => void process.kill(pid));
  const screen = async () => (await tmux("capture-pane", "-p")).stdout;
  return {
    screen,
    type: (...keys) => tmux("send-keys", ...keys),
    see: (pattern) => until(async () => pattern.test(await screen())),
  };
}

describe.skipIf(lacks("tmux"))("confine --approve", () => {
  test("asks each question in turn, and keys typed for one do not answer the next", async ({ world, project }) => {
    const opened = notingBrowser(world);
    const { type, see } = await terminal(world, "confine --approve");
    const run = inPlace(
      project,
      "for page in a.test/1 b.test/2 c.test/3 c.test/4; do xdg-open http://$page || true; done",
    );
    await see(/│ http:\/\/a.test\/1[^│]*answer:/);
    await type("y", "Enter", "y", "Enter", "y");
    await see(/│ http:\/\/b.test\/2[^│]*answer:/);
    await type("Enter");
    await see(/│ http:\/\/c.test\/3[^│]*h: Allow this site for 10m[^│]*answer:/);
    await type("H", "Enter");
    await run;
    expect(opened()).toEqual(["http://a.test/1", "http://c.test/3", "http://c.test/4"]);
    await type("C-c");
    await see(/status 0/);
  });

  test("takes no answer on the terminal of the run that asks", async ({ world, project }) => {
    notingBrowser(world);
    const { see, screen } = await terminal(
      world,
      `confine -d ${project.path} xdg-open http://a.test/ & confine --approve`,
    );
    await see(/it can type on this terminal/);
    expect(await screen()).not.toContain("answer:");
    await answering(world, ["no"], see(/the user refused/));
  });
});

test("without a terminal --approve only lists, and inside a sandbox it does nothing", async ({ world, project }) => {
  notingBrowser(world);
  const run = inPlace(project, "xdg-open http://a.test/", MAY_FAIL);
  await nextQuestion(world);
  expect(JSON.parse((await world.run("confine", "--approve", "--json")).stdout)).toMatchObject([
    { quoted: ["http://a.test/"] },
  ]);
  expect((await world.run("confine", "--approve", { input: "y\n", reject: false })).stderr).toContain(
    "needs a terminal",
  );
  expect(
    (await world.run("confine", "--approve", "--json", { env: { CONFINE: "/" }, reject: false })).stderr,
  ).toContain("inside a sandbox");
  expect((await answering(world, ["no"], run)).exitCode).toBe(1);
});

test("a yes holds only for the time that is set", async ({ world, project }) => {
  const opened = notingBrowser(world);
  configure(world, { ask: { hold: "0.1s" } });
  const run = inPlace(project, "xdg-open http://a.test/1; sleep 0.2; xdg-open http://a.test/2", MAY_FAIL);
  expect((await answering(world, ["hold", "no"], run)).asked).toHaveLength(2);
  expect(opened()).toEqual(["http://a.test/1"]);
});

describe.skipIf(lacks("Xvfb", "zenity", "xdotool"))("zenity", () => {
  async function press(world, turn: number, ...keys: string[]) {
    const { stdout } = await world.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "^Paddock$");
    await world.run("xdotool", "windowfocus", "--sync", stdout, "key", ...keys);
    await until(() => world.home.has(`proj/answered${turn}`));
  }

  test("Enter and Escape refuse, and the second button allows", async ({ world, project }) => {
    const opened = notingBrowser(world);
    await startDesktop(world);
    const run = inPlace(
      project,
      "for page in 1 2 3; do xdg-open http://a.test/$page || true; touch answered$page; done",
    );
    await press(world, 1, "Return");
    await press(world, 2, "Right", "Return");
    await press(world, 3, "Escape");
    const { stderr } = await run;
    expect(opened()).toEqual(["http://a.test/2"]);
    expect(stderr.match(/answer the dialog|the user refused/g)).toHaveLength(5);
  });

  test("where the display is gone, the question waits for --approve", async ({ world, project }) => {
    const opened = notingBrowser(world);
    const run = inPlace(project, "xdg-open http://a.test/ 2>/dev/null", {
      env: { DISPLAY: join(world.path, "none:0") },
    });
    let said = "";
    run.stderr.on("data", (text) => (said += text));
    await until(() => said.includes("approval: run"));
    await answering(world, ["yes"], run);
    expect(opened()).toHaveLength(1);
  });
});

test("a dialog is closed when the answer comes another way", async ({ world, project }) => {
  notingBrowser(world);
  hostProgram(
    world,
    "zenity",
    `trap 'kill $!; touch ${world.path}/closed; exit 1' TERM; touch ${world.path}/shown; sleep 100 & wait`,
  );
  const run = inPlace(project, "xdg-open http://a.test/", { env: { DISPLAY: "stand-in" } });
  await until(() => world.has("shown"));
  await answering(world, ["yes"], run);
  await until(() => world.has("closed"));
  expect(await waiting(world)).toEqual([]);
});
