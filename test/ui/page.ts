import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, onTestFinished } from "vitest";
import { makeWorld, test as withProject } from "../fixtures/world.ts";
import { startBrowser } from "./browser.ts";
import { startUi } from "./server.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const PATIENCE = 60_000;

export const soon = (look: () => unknown) => expect.poll(look, { timeout: PATIENCE });

export const test = withProject.extend({
  browser: [
    async ({}, use) => {
      const world = makeWorld();
      const browser = await startBrowser(world.home.path);
      await use(browser);
      await browser.close();
      world.remove();
    },
    { scope: "file" },
  ],

  /** Opens the page of a place in a tab, which must neither throw, break its content policy nor go elsewhere. */
  async open({ browser, world: _outlivesTheServer }, use) {
    const faults: string[] = [];
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
    context.setDefaultTimeout(PATIENCE);
    await use(async (place, screen?: string, env = {}) => {
      const ui = await startUi(place, env);
      onTestFinished(() => context.close());
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (line) => /Policy|Trusted/.test(line.text()) && faults.push(line.text()));
      page.on("request", (request) => request.url().startsWith(`${ui.origin}/`) || faults.push(request.url()));
      await page.goto(ui.link);
      const link = (name: string) => page.getByRole("link", { name, exact: true }).click();
      if (screen) await page.getByRole("link", { name: screen }).click();
      return {
        ...ui,
        page,
        follow: link,
        press: (name: string) => page.getByRole("button", { name, exact: true }).last().click(),
        sees: (text: string | RegExp) => page.getByText(text).first().waitFor(),
        isAccessible: () => isAccessible(page),
      };
    });
    expect(faults).toEqual([]);
  },
});

async function isAccessible(page): Promise<void> {
  await page.evaluate(`window.axe || (() => { ${AXE}\n})()`);
  for (const [colorScheme, rules] of [
    ["dark", "{ runOnly: ['color-contrast', 'link-in-text-block'] }"],
    ["light", "{}"],
  ]) {
    await page.emulateMedia({ colorScheme });
    const { violations, passes } = await page.evaluate(`axe.run({ ...${rules}, preload: false })`);
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id} ${html}`))).toEqual([]);
    expect(passes.map(({ id }) => id)).toContain("color-contrast");
  }
}
