import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { startBrowser } from "../test/ui/browser.ts";
import { median, record, shown } from "./race.ts";
import { env, scratch, sh } from "./shell.ts";

const [FEW, MANY, RUNS] = [50, 5000, 7];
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
async function open(page: Page, files: number): Promise<number[]> {
  await page.getByRole("link", { name: "Forks" }).first().click();
  for (const size of [FEW, MANY]) await page.getByText(`${size} files`, { exact: true }).waitFor();
  return page.evaluate(`(async () => {
    const start = performance.now();
    document.querySelector('[aria-label="Review page.${files}"]').click();
    const times = [];
    for (const selector of [".diff-code-insert", ".primary:enabled"]) {
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(selector));
      times.push((performance.now() - start) / 1000);
    }
    return times;
  })()`);
}

async function measure(): Promise<void> {
  const project = join(scratch, "page");
  writeModules(project, MANY, "old");
  for (const files of [FEW, MANY]) writeModules(sh(project, `fsfork -n ${files}`), files, "new");
  const browser = await startBrowser(env.HOME);
  const server = spawn("confine", ["--ui"], { cwd: project, env, stdio: ["ignore", "pipe", "ignore"] });
  try {
    const page = await browser.newPage();
    await page.goto(String(await once(server.stdout, "data")).trim());
    const [few, many] = [[] as number[][], [] as number[][]];
    for (let run = 0; run < RUNS; run++) {
      few.push(await open(page, FEW));
      many.push(await open(page, MANY));
    }
    const middle = (runs: number[][], at: number) => median(runs.map((times) => times[at] ?? 0));
    const cell = (runs: number[][]) => `${shown(middle(runs, 0))} (all listed: ${shown(middle(runs, 1))})`;
    const ratio = middle(few, 0) / middle(many, 0);
    const job = `open a fork with ${MANY} changed files in the page`;
    record(job, cell(many), `with ${FEW}: ${cell(few)}`, `${ratio.toFixed(2)}x`, `${TARGET}x`, ratio >= TARGET);
  } finally {
    server.kill();
    await browser.close();
  }
}

// The other benchmarks block, and so would hold this one up in the middle of a timing.
setImmediate(measure);
