import { describe, expect } from "vitest";
import { notingBrowser } from "../bridges/user.ts";
import { lacks } from "../fixtures/needs.ts";
import { soon, test } from "./page.ts";

const PROFILES = ".local/share/confine/profiles";

describe.skipIf(lacks("chromium", "curl"))("the page", () => {
  test("admits one tab for each link, and says what to do while all is empty", async ({ project, open }) => {
    const { page, link, newLink, follow, sees, isAccessible } = await open(project);
    await sees("No forks yet");
    expect(page.url()).not.toContain("token");
    await page.reload();
    const hints = { Snapshots: "No snapshots yet", Sessions: "Nothing has run yet", Approvals: "Nothing is waiting" };
    for (const [screen, hint] of Object.entries(hints)) await follow(screen).then(() => sees(hint));
    await isAccessible();
    expect(await page.context().cookies()).toEqual([]);

    const second = await page.context().newPage();
    await second.goto(link);
    await second.getByText("This link has been used already").waitFor();
    await second.goto(await newLink());
    await second.getByText("No forks yet").waitFor();
    await sees("This tab is not signed in.");
    await isAccessible();
  });

  test("shows a wipe, compares snapshots, restores and undoes that", async ({ project, open }) => {
    await project.run("snapshot");
    project.write({ "src/main.js": "one\n2\nthree\n" });
    await project.run("snapshot");
    await project.sh("rm -r src README.md; echo junk >junk.txt; snapshot");
    const { page, press, sees, isAccessible } = await open(project, "Snapshots");
    await sees("Many files were deleted at once.");
    await page.getByRole("button", { name: /2 removed; mass deletion/ }).waitFor();
    await sees("before a wipe");
    await soon(() => page.locator(".diff-code-insert").allTextContents()).toEqual(["# proj"]);
    await isAccessible();

    await page.locator(".chart [aria-current]").press("ArrowRight");
    await soon(() => page.locator(".diff-code-delete").allTextContents()).toEqual(["# proj"]);
    await page.keyboard.press("ArrowLeft");
    await sees("before a wipe");
    await page.getByLabel("Compare with").selectOption({ label: "the snapshot before" });
    await soon(() => page.locator(".diff-code-insert").allTextContents()).toEqual(["2"]);
    await page.getByLabel("Choose src/main.js").check();
    await press("Restore 1 chosen file");
    await press("Restore");
    await sees(/^restored /);
    expect([project.read("src/main.js"), project.has("README.md")]).toEqual(["one\n2\nthree\n", false]);
    await sees("Many files were deleted at once.");

    await press("Restore all");
    await soon(() => page.locator("dialog .warn li").allTextContents()).toEqual(["junk.txt"]);
    await isAccessible();
    await press("Restore");
    await soon(() => project.has("README.md")).toBe(true);
    await soon(() => page.getByText("Many files were deleted at once.").count()).toBe(0);
    await press("Undo");
    expect([project.has("junk.txt"), project.has("README.md")]).toEqual([false, true]);
    await press("Restore");
    await soon(() => project.has("junk.txt")).toBe(true);
  });

  test("creates, edits, copies and removes a profile", async ({ world, project, open }) => {
    const profile = world.home.at(`${PROFILES}/review`);
    const { page, press, sees, isAccessible } = await open(project, "Profiles");
    await sees("No profiles yet");
    await press("New profile");
    await page.getByLabel("Name", { exact: true }).fill("no/name");
    await page.getByRole("radio").last().check();
    await press("Create");
    await sees("is not a name for a profile");
    await isAccessible();
    await page.getByLabel("Name", { exact: true }).fill("review");
    await press("Create");

    const save = async (file: string, text: string) => {
      await page.getByLabel(`Text of ${file}`).fill(text);
      await page.keyboard.press("Control+s");
    };
    await save(".claude/CLAUDE.md", "Only read.\u200b\n");
    await sees(/^Saved$/);
    await sees("line 1: U+200B");
    expect(profile.read("home/.claude/CLAUDE.md")).toBe("Only read.\u200b\n");
    await isAccessible();

    await page.getByRole("button", { name: /^Settings/ }).click();
    await save(".claude/settings.json", "{ nonsense");
    await sees("is not valid JSON");
    profile.write({ "home/.claude/settings.json": '{"model": "theirs"}\r\n' });
    await save(".claude/settings.json", '{"model": "mine"}');
    await sees("was changed while you edited it");
    await press("Revert");
    await soon(() => page.getByRole("textbox").inputValue()).toContain("theirs");
    await save(".claude/settings.json", '{"model": "both"}\n');
    await soon(() => profile.read("home/.claude/settings.json")).toBe('{"model": "both"}\r\n');

    await press("Sandbox");
    await save("confine.yaml", "yollo: true\n");
    await sees(/confine\.yaml:1: yollo/);
    expect(profile.read("confine.yaml")).not.toContain("yollo");
    await save("confine.yaml", "yolo: true\n");
    await sees(/^Saved$/);

    await press("Copy");
    await page.getByLabel("Name", { exact: true }).fill("second");
    await press("Copy");
    await page.getByRole("heading", { name: "second" }).waitFor();
    expect(world.home.read(`${PROFILES}/second/confine.yaml`)).toBe("yolo: true\n");
    await project.run("confine", "-d", ".", "-p", "second", "sh", "-c", "touch ~/of-second");
    const marks = async () => (await world.home.sh("find . -name of-second")).stdout;
    expect(await marks()).not.toBe("");
    await press("Remove");
    await press("Remove");
    await soon(() => world.home.has(`${PROFILES}/second`)).toBe(false);
    expect(await marks()).toBe("");
    expect(profile.has("confine.yaml")).toBe(true);
  });

  test("keeps unsaved text in sight when its file has become a link", async ({ world, project, open }) => {
    await project.run("confine", "--new-profile", "dev", "claude");
    const { page, press, sees } = await open(project, "Profiles");
    await page.getByRole("textbox").fill("an hour's work\n");
    await press("Sandbox");
    world.home.write({ "private.txt": "private words\n" });
    await world.run(
      "ln",
      "-sf",
      `${world.home.path}/private.txt`,
      `${world.home.path}/${PROFILES}/dev/home/.claude/CLAUDE.md`,
    );
    await press("Prompt (not saved)");
    await sees("is a link or a special file");
    expect(await page.getByRole("textbox").inputValue()).toBe("an hour's work\n");
  });

  test("does not make the user's what a run has planted in a profile", async ({ world, project, open }) => {
    await project.run("confine", "--new-profile", "dev", "claude");
    const script = "echo planted >~/.claude/CLAUDE.md; touch started; read line";
    const run = project.run("confine", "--name=busy", "-p", "dev", "sh", "-c", script, { stdin: "pipe" });
    await soon(() => world.home.has("proj.busy/started")).toBe(true);
    const { page, press, sees } = await open(project, "Profiles");
    await sees("set aside what the run left");
    await page.getByRole("textbox").pressSequentially("mine");
    await press("Save");
    await sees(/^Saved$/);
    run.stdin.end("\n");
    await run;
    expect(world.home.read(`${PROFILES}/dev/home/.claude/CLAUDE.md`)).toBe("mine");
  });

  test("shows the command of a launch where there is no terminal", async ({ project, open }) => {
    await project.run("confine", "--new-profile", "dev", "claude");
    const { page, press, sees } = await open(project, "Profiles");
    await press("Launch");
    await page.getByLabel("Name of the fork").fill("it's");
    await press("Launch");
    await sees("No terminal could be opened");
    await sees(`cd ${project.path} && confine -p dev '--name=it'\\''s'`);
  });

  test("lists another project's session with the host that it was refused", async ({ world, project, open }) => {
    const fetch = ["curl", "-s", "http://refused.invalid/"];
    await project.run("confine", "--net", "allowed.invalid", ...fetch, { reject: false });
    const { page, follow, sees, isAccessible } = await open(world.home, "Sessions");
    await sees("refused.invalid");
    await page.setViewportSize({ width: 380, height: 700 });
    expect(await page.getByText("refused.invalid:80").evaluate((host) => host.getClientRects().length)).toBe(1);
    await isAccessible();
    await follow("Forks");
    await sees("proj.1");
  });

  test("answers a run's question", async ({ world, project, open }) => {
    const opened = notingBrowser(world);
    const { page, press, sees, isAccessible } = await open(project, "Approvals");
    const run = project.run("confine", "xdg-open", "https://site.invalid/page");
    await sees("https://site.invalid/page");
    await soon(() => page.title()).toBe("(1) Approvals · Paddock");
    await isAccessible();
    expect(opened()).toEqual([]);
    await press("Allow once");
    await run;
    await soon(opened).toEqual(["https://site.invalid/page"]);
    await sees("Nothing is waiting");
  });

  test("gives the doctor's findings", async ({ project, open }) => {
    const { page, sees, isAccessible } = await open(project, "Health");
    await sees("No check failed.");
    expect(await page.locator("li", { hasText: "a planted git hook is set aside" }).textContent()).toMatch(/^ok/);
    await isAccessible();
  });
});
