// `tsx many-snapshots.ts FOLDER COUNT` makes a project of 100 files there, and takes a snapshot after each of COUNT edits.
import { appendFileSync, mkdirSync } from "node:fs";
import { takeSnapshot } from "../packages/store/src/index.ts";

const FILES = 100;
const [folder, count] = [process.argv[2], Number(process.argv[3])];
const place = { source: `${folder}/proj`, store: `${folder}/backups-proj` };
const edit = (number: number) => appendFileSync(`${place.source}/f${number % FILES}`, `${number}\n`);

async function main(): Promise<void> {
  mkdirSync(place.source);
  for (let number = 0; number < FILES; number++) edit(number);
  for (let number = 0; number < count; number++) {
    edit(number);
    await takeSnapshot(place, { keep: count });
  }
}

main();
