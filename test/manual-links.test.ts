import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { checkout } from "./fixtures/world.ts";

const read = (path: string): string => fs.readFileSync(join(checkout, path), "utf8");

/** A page's links to files of this repository. */
const linksIn = (page: string) =>
  [...read(page).matchAll(/\[([^\]]*)\]\(([^)#:]+)(#[^)]*)?\)/g)].map(([, words, target]) => ({
    words,
    path: join(dirname(page), target),
  }));

/** A title opens a call of `test` or `describe`, or of what a table of cases or a condition makes of one. */
const TITLE = /(?:\b(?:test\w*|describe|onTier)(?:\.\w+)?|\))\(\s*(["`])(.+?)\1,/g;
const titlesIn = (path: string): string[] => [...read(path).matchAll(TITLE)].map(([, , title]) => title);

test("each link of the docs leads to a file", () => {
  const pages = ["README.md", ...fs.readdirSync(join(checkout, "docs")).map((name) => `docs/${name}`)];
  const links = pages.filter((page) => page.endsWith(".md")).flatMap(linksIn);
  expect(links.filter(({ path }) => !fs.existsSync(join(checkout, path)))).toEqual([]);
});

test("each test that the security model names exists", () => {
  const named = linksIn("docs/security.md").filter(({ path }) => path.endsWith(".ts"));
  const exists = ({ words, path }) => titlesIn(path).some((title) => title.replaceAll("%s", "…").includes(words));
  expect(named.length).toBeGreaterThan(50);
  expect(named.filter((link) => !exists(link))).toEqual([]);
});
