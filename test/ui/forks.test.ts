import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished } from "vitest";
import { lacks } from "../fixtures/needs.ts";
import { forkOf } from "../fixtures/world.ts";
import { soon, test } from "./page.ts";

describe.skipIf(lacks("chromium"))("the page's forks", () => {
  test("are reviewed side by side, and applied in part by keyboard, then whole", async ({ project, fork, open }) => {
    project.write({ "src/main.js": "zero\none\ntwo\nthree\n" });
    fork.write({ "src/main.js": 'one\ntwo\nconst three = "3";\n', "README.md": "# new\n", "notes.log": "kept\n" });
    const { page, follow, press, sees, isAccessible } = await open(project);
    await sees("2 files, 1 new ignored file");
    await isAccessible();
    await follow("Review proj.1");
    await sees("2 changed files");
    await sees("notes.log");
    await page.keyboard.press("j");
    const row = page.locator("tr", { has: page.locator(".hljs-keyword") });
    await soon(() => row.locator(".diff-code").allTextContents()).toEqual(["three", 'const three = "3";']);
    await isAccessible();
    await page.keyboard.press("x");
    await page.getByRole("button", { name: "Apply 1 chosen file" }).press("Enter");
    await sees("applied 1 file to ~/proj");
    expect(project.read("src/main.js")).toBe('zero\none\ntwo\nconst three = "3";\n');
    expect(project.read("README.md")).toBe("# proj\n");
    await press("Apply all");
    await sees("Nothing to apply");
    await sees("see above for what is left out");
    expect(project.read("README.md")).toBe("# new\n");
    expect((await project.run("fsdiff", fork.path)).stdout).toBe("");
  });

  test("are not applied where they changed after they were shown", async ({ project, fork, open }) => {
    fork.write({ "README.md": "# shown\n", ".husky/pre-commit": "true\n" });
    const { page, follow, press, sees } = await open(project);
    await follow("proj.1");
    await sees("2 changed files");
    await page.keyboard.press("j");
    await page.getByRole("img", { name: "seen" }).locator("xpath=ancestor::*[@aria-current]").waitFor();
    await sees("# shown");
    fork.write({ "README.md": "# later\n" });
    const applyAll = async () => {
      await press("Apply all");
      await sees("Apply files that run by themselves?");
      await press("Apply all");
    };
    await applyAll();
    await sees("has changed since it was shown");
    expect(await project.git("status", "--porcelain")).toBe("");
    await sees("# later");
    await applyAll();
    await sees("applied 2 files");
    expect(project.read("README.md")).toBe("# later\n");
  });

  test("keep names and contents as text, and any name can be chosen", async ({ project, fork, open }) => {
    const named = (place, byte: number) => Buffer.concat([Buffer.from(`${place.path}/z`), Buffer.from([byte])]);
    fork.write({ "<b>a\u202e\n.html": "<img src=x>\u202e\x1b[2J\n--- a\n", "picture.png": "\0\0" });
    for (const byte of [0xfe, 0xff]) writeFileSync(named(fork, byte), Buffer.from([byte, 10]));
    const { page, follow, press, sees } = await open(project);
    await follow("proj.1");
    await soon(() => page.locator(".diff-code").allTextContents()).toEqual(["<img src=x>U+202EU+001B[2J", "--- a"]);
    expect(await page.locator("h2.file-name").textContent()).toBe("<b>aU+202E\\n.html");
    expect(await page.locator("img, b").count()).toBe(0);
    await page.getByText("picture.png").click();
    await sees("Binary, or too large to show");
    await page.getByText('"z\\377"').click();
    await sees("\\xff");
    await page.getByLabel('Choose "z\\377"').check();
    await press("Apply 1 chosen file");
    await sees("applied 1 file");
    expect([...readFileSync(named(project, 0xff))]).toEqual([0xff, 10]);
    expect(await project.git("status", "--porcelain")).toBe('?? "z\\377"');
  });

  test("show a swap of hidden characters, and which side lacks a newline", async ({ project, open }) => {
    project.write({ "hidden.txt": "obey \u{e0041}\n" });
    const fork = await forkOf(project);
    fork.write({ "hidden.txt": "obey \u{e0042}" });
    const { page, follow, sees } = await open(project);
    await follow("proj.1");
    await soon(() => page.locator(".diff-code").allTextContents()).toEqual(["obey U+E0041", "obey U+E0042"]);
    await sees("The new version ends without a newline.");
    expect(await page.getByText("The old version ends").count()).toBe(0);
  });

  test("ask once for a file that keeps changing, and again on Reload", async ({ project, fork, open }) => {
    fork.write({ "a.txt": "a\n", "busy.txt": "listed\n" });
    const { page, follow, press, sees } = await open(project);
    await follow("proj.1");
    await sees("2 changed files");
    let asked = 0;
    await page.route("**/api/diff", (route) => {
      if (route.request().postDataJSON().key === "busy.txt") fork.write({ "busy.txt": `round ${++asked}\n` });
      return route.continue();
    });
    await page.keyboard.press("j");
    await sees("This file has changed since the list was made");
    await page.waitForResponse("**/api/approvals");
    await page.waitForResponse("**/api/approvals");
    expect(asked).toBe(1);
    await page.unroute("**/api/diff");
    fork.write({ "busy.txt": "listed\n" });
    await press("Reload");
    await soon(() => page.locator(".diff-code").allTextContents()).toEqual(["listed"]);
  });

  test("show two attempts next to each other, also in a narrow window", async ({ project, fork, open }) => {
    const other = await forkOf(project);
    fork.write({ "README.md": "# first way\n", "same.txt": "same\n", "notes.log": "ignored\n" });
    other.write({ "README.md": "# second way\n", "same.txt": "same\n", "test.js": "more\n" });
    const { page, press, sees, isAccessible } = await open(project);
    for (const name of ["proj.1", "proj.2"]) await page.getByLabel(`Compare ${name}`).check();
    await press("Compare the two");
    const sides = () => page.locator(".diff-code-insert").allTextContents();
    await soon(sides).toEqual(["# first way", "# second way"]);
    expect(await page.locator("li", { has: page.locator(".badge") }).allTextContents()).toEqual(["same.txtsameAA"]);
    await sees("notes.log");
    await isAccessible();
    await page.setViewportSize({ width: 380, height: 700 });
    expect(await page.locator("main").evaluate((main) => main.scrollWidth)).toBe(380);
    await page.getByText("test.js").click();
    await sees("This attempt left the file alone.");
  });

  test("draw a long list and a long file bit by bit", async ({ project, fork, open }) => {
    const lines = Array.from({ length: 2000 }, (_, at) => `line ${at + 1}\n`).join("");
    fork.write(Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`many/${at}`, at === 399 ? lines : "x\n"])));
    const { page, follow, press, sees } = await open(project);
    await follow("proj.1");
    await sees("400 changed files");
    expect(await page.getByLabel("Files", { exact: true }).locator("li").count()).toBe(100);
    await page.getByLabel("Filter files").fill("399");
    await page.locator("li button", { hasText: "399" }).click();
    await press("Show more: 1 of 4 parts so far");
    await soon(() => page.locator("tr.diff-line").nth(699).textContent()).toBe("700line 700");
    await press("Apply all");
    await sees("applied 400 files");
  });

  test("are discarded only when idle, and after naming the loss", async ({ project, fork, open }) => {
    fork.write({ "work.txt": "only here\n" });
    const damaged = await forkOf(project);
    writeFileSync(`${damaged.path}/../.proj.2.base/fork.json`, "{");
    const occupant = spawn("sleep", ["600"], { cwd: fork.path });
    onTestFinished(() => void occupant.kill());
    const { press, sees, isAccessible } = await open(project);
    await sees(".proj.2.base");
    await press("Discard proj.1");
    await sees(`is in use by process ${occupant.pid}`);
    await press("Close");
    occupant.kill();
    await once(occupant, "exit");
    await press("Discard proj.1");
    await sees("This would be lost:");
    await isAccessible();
    fork.write({ "work.txt": "and more\n" });
    await press("Discard, and lose this work");
    await sees("has changed since you were asked");
    expect(fork.has("work.txt")).toBe(true);
    await press("Cancel");
    await press("Discard proj.1");
    await press("Discard, and lose this work");
    await soon(() => fork.has(".")).toBe(false);
  });
});
