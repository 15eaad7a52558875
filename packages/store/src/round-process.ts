// One round of a loop, as a process of its own. It tells the loop of itself in lines of JSON.
import { print, toFailure } from "@paddock/cli";
import { unless } from "@paddock/sys";
import type { RoundMessage } from "./round.ts";
import { takeSnapshot } from "./take.ts";

const PROGRESS_EVERY_MS = 50;

// A round that outlives its loop is still worth finishing.
const send = (message: RoundMessage) => unless(["EPIPE"], () => print(`${JSON.stringify(message)}\n`));

let nextProgress = 0;
function progress(done: number, total: number): void {
  if (performance.now() < nextProgress) return;
  nextProgress = performance.now() + PROGRESS_EVERY_MS;
  send({ progress: [done, total] });
}

const { place, settings } = JSON.parse(process.argv[2] as string);
takeSnapshot(place, settings, { progress, onWait: () => send({ waiting: true }) }).then(
  (taken) => send({ taken }),
  (error) => {
    const { subject, problem, nextStep } = toFailure(error);
    send({ failure: [subject, problem, nextStep] });
  },
);
