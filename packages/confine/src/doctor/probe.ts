// Runs in the sandbox, and then outside it. Prints for each attempt whether it worked.
import { writeSync } from "node:fs";
import { ATTEMPTS, leaveThingsBehind, type Marks } from "./attempts.ts";

async function probe(marks: Marks, leavesThings: boolean): Promise<void> {
  const worked: boolean[] = [];
  for (const { act } of ATTEMPTS) {
    const attempt = (async () => act(marks))();
    worked.push((await Promise.allSettled([attempt]))[0].status === "fulfilled");
  }
  if (leavesThings) await leaveThingsBehind(marks);
  writeSync(1, JSON.stringify(worked));
  process.exit();
}

probe(JSON.parse(process.argv[2] ?? ""), process.argv[3] === "confined");
