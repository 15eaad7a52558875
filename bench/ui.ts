import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { startBrowser } from "../test/ui/browser.ts";
import { cached } from "./downloads.ts";
import { shapes, twentyEdits } from "./inputs.ts";
import { costOf, median, record, shown } from "./race.ts";
import { makeShape } from "./shapes.ts";
import { env, scratch, sh } from "./shell.ts";

const [FEW, MANY, RUNS, FORKS] = [50, 5000, 5, 100];
/** "About the time". */
const TARGET = 0.67;

/** Edits keep a file's size, so that each has to be read. */
function writeModules(folder: string, files: number, word: string): void {
  for (let file = 0; file < files; file++) {
    const lines = Array.from({ length: 80 }, (_, at) => `export const ${at % 20 ? "old" : word}${at} = ${file};\n`);
    mkdirSync(join(folder, `part${file % 50}`), { recursive: true });
    writeFileSync(join(folder, `part${file % 50}/module${file}.ts`), lines.join(""));
  }
}

/** Seconds from the click until a file's changes are drawn, and until all files are listed and can be applied. */
const open = (page: Page, fork: string): Promise<number[]> =>
  page.evaluate(`(async () => {
    const start = performance.now();
    document.querySelector('[aria-label="Review ${fork}"]').click();
    const times = [];
    for (const selector of [".diff-code-insert", ".primary:enabled"]) {
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(selector));
      times.push((performance.now() - start) / 1000);
    }
    return times;
  })()`);

/** Seconds from the click until the state of each fork is shown. */
const list = (page: Page, forks: number): Promise<number> =>
  page.evaluate(`(async () => {
    location.hash = "#/sessions";
    do await new Promise(requestAnimationFrame);
    while (document.querySelector(".fork-row"));
    const start = performance.now();
    location.hash = "#/forks";
    do await new Promise(requestAnimationFrame);
    while (document.querySelectorAll(".fork-state .badge").length < ${forks});
    return (performance.now() - start) / 1000;
  })()`);

async function withPage(browser: Browser, project: string, use: (page: Page) => Promise<void>): Promise<void> {
  const server = spawn("confine", ["--ui"], { cwd: project, env, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const page = await browser.newPage();
    await page.goto(String(await once(server.stdout, "data")).trim());
    await page.locator(".fork-row").first().waitFor();
    await use(page);
    await page.close();
  } finally {
    server.kill();
  }
}

/** The medians of `open`. */
async function opening(page: Page, forks: number, fork: string): Promise<[number, number]> {
  const runs: number[][] = [];
  for (let run = 0; run < RUNS; run++) {
    await list(page, forks);
    runs.push(await open(page, fork));
  }
  return [median(runs.map(([first = 0]) => first)), median(runs.map(([, all = 0]) => all))];
}

const cell = ([first, all]: [number, number]): string => `${shown(first)} (all listed: ${shown(all)})`;

function beside(job: string, ours: string, seconds: number, project: string, script: string): void {
  const theirs = costOf(project, script).seconds;
  record(job, ours, `${script}: ${shown(theirs)}`, `${(theirs / seconds).toFixed(2)}x`, "", true);
}

async function manyFiles(browser: Browser): Promise<void> {
  const project = join(scratch, "page");
  writeModules(project, MANY, "old");
  for (const files of [FEW, MANY]) writeModules(sh(project, `fsfork -n ${files}`), files, "new");
  await withPage(browser, project, async (page) => {
    const [few, many] = [await opening(page, 2, `page.${FEW}`), await opening(page, 2, `page.${MANY}`)];
    const [job, ratio] = [`open a fork with ${MANY} changed files in the page`, few[0] / many[0]];
    record(job, cell(many), `with ${FEW}: ${cell(few)}`, `${ratio.toFixed(2)}x`, `${TARGET}x`, ratio >= TARGET);
  });
}

async function manyForks(browser: Browser): Promise<void> {
  const project = join(scratch, "forked");
  writeModules(project, FEW, "old");
  sh(project, `git init -q; git add .; git commit -qm Start; for n in {1..${FORKS}}; do echo new >$(fsfork)/new; done`);
  await withPage(browser, project, async (page) => {
    const seconds = median([await list(page, FORKS), await list(page, FORKS), await list(page, FORKS)]);
    beside(`show the states of ${FORKS} forks in the page`, shown(seconds), seconds, project, "fsfork -l");
  });
}

async function largeTree(browser: Browser): Promise<void> {
  const project = cached("project-large", (folder) => makeShape("large", folder));
  const fork = sh(project, 'fsfork . "$1"', join(scratch, "large.1"));
  sh(fork, `${twentyEdits(fork)}; sync -f .`);
  await withPage(browser, fork, async (page) => {
    const times = await opening(page, 1, "large.1");
    beside("open a fork of the large tree in the page", cell(times), times[1], fork, "fsdiff");
  });
}

async function measure(): Promise<void> {
  const browser = await startBrowser(env.HOME);
  try {
    await manyFiles(browser);
    await manyForks(browser);
    if (shapes("large").length > 0) await largeTree(browser);
  } finally {
    await browser.close();
  }
}

// The other benchmarks block, and so would hold this one up in the middle of a timing.
setImmediate(measure);
