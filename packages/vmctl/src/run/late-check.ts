// A machine's keeper runs this soon after its guest has changed a share that no command attends.
import { appendFileSync } from "node:fs";
import { changesIn } from "@paddock/machines";
import { settleLate } from "@paddock/planted";
import { newsOf, sharedState } from "./unattended.ts";

// The list stays as it is: files that are harmless one by one may yet become a repository.
async function check(source: string): Promise<void> {
  const result = await settleLate(sharedState(), source, changesIn(source));
  if (result?.paths.length) appendFileSync(newsOf(source), `\n${JSON.stringify({ ...result, failures: [] })}`);
}

void check(process.argv[2] as string);
