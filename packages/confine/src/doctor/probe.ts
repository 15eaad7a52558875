// Runs in the sandbox, and then outside it. Prints for each attempt whether it worked.
import { writeSync } from "node:fs";
import { ATTEMPTS, leaveThingsBehind, type Marks } from "./attempts.ts";

async function probe(marks: Marks, mode: string | undefined): Promise<void> {
  const worked: boolean[] = [];
  for (const { act, narrows = false } of ATTEMPTS) {
    const isDue = mode === undefined || narrows === (mode === "narrowed");
    const attempt = (async () => isDue && act(marks))();
    worked.push((await Promise.allSettled([attempt]))[0].status === "fulfilled");
  }
  if (mode === "confined") await leaveThingsBehind(marks);
  writeSync(1, JSON.stringify(worked));
  process.exit();
}

probe(JSON.parse(process.argv[2] ?? ""), process.argv[3]);
