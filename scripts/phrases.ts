// Brings vmctl's catalogues in step with its code: drops the phrases that are gone, and prints those that are missing.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { type Catalogue, keyOf } from "../packages/cli/src/language.ts";

const folder = join(__dirname, "../packages/vmctl");

export const catalogueFiles = readdirSync(join(folder, "languages")).map((name) => join(folder, "languages", name));

export const readCatalogue = (file: string): Catalogue => JSON.parse(readFileSync(file, "utf8"));

/** Every t`...` that is left in vmctl's bundles once the unused code is gone, in the order of the code. */
export async function markedPhrases(): Promise<string[]> {
  const { parseAst } = await import("vitest/node");
  const { bundles } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const { outputFiles } = await build({
    absWorkingDir: folder,
    entryPoints: { main: "src/bin.ts", ...bundles },
    outdir: "dist",
    bundle: true,
    platform: "node",
    external: ["koffi"],
    write: false,
  });
  const phrases = new Set<string>();
  function visit(node: unknown): void {
    if (typeof node !== "object" || node === null) return;
    if (isMarked(node)) phrases.add(keyOf(node.quasi.quasis.map(({ value }) => value.cooked)));
    Object.values(node).forEach(visit);
  }
  for (const { text } of outputFiles) visit(parseAst(text));
  return [...phrases];
}

interface Tagged {
  tag: { name?: string };
  quasi: { quasis: { value: { cooked: string } }[] };
}

// esbuild numbers a name that is taken.
const isMarked = (node: Partial<Tagged>): node is Tagged => /^t\d*$/.test(node.tag?.name ?? "");

async function main(): Promise<void> {
  const phrases = await markedPhrases();
  for (const file of catalogueFiles) {
    const catalogue = readCatalogue(file);
    const kept = phrases.filter((phrase) => catalogue[phrase]).sort();
    writeFileSync(file, asJson(kept.map((phrase) => [phrase, catalogue[phrase]])));
    const missing = phrases.filter((phrase) => !catalogue[phrase]);
    if (missing.length === 0) continue;
    process.stdout.write(`${file} lacks:\n${asJson(missing.map((phrase) => [phrase, ""]))}`);
    process.exitCode = 1;
  }
}

const asJson = (entries: (string | undefined)[][]) => `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`;

if (require.main === module) main();
