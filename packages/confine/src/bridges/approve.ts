import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { type Answer, answerPending, linesOf, listPending, ownTerminals, type Pending } from "@paddock/bridges";
import { type ExitStatus, Failure, isTerminal, notice, print, printable, toJson, UsageError } from "@paddock/cli";

const LOOK_MS = 300;
/** What is typed this soon after a question appears was meant for the one before. */
const READING_MS = 700;

const ANSWERS: Record<string, Answer> = { y: "yes", yes: "yes", h: "hold", hold: "hold" };

function show(pending: Pending): void {
  const choices = ["y: Allow once", ...(pending.hold ? [`h: ${pending.hold}`] : []), "Enter: Refuse"];
  print(
    `\n${[...linesOf(pending, process.stdout.columns || undefined), "", choices.join("   ")].map(printable).join("\n")}\n`,
  );
}

/** Puts each question to the user as it comes, until the input ends. */
async function converse(): Promise<ExitStatus> {
  const input = createInterface({ input: process.stdin, output: process.stdout });
  const ended = new AbortController();
  input.on("close", () => ended.abort());
  const skipped = new Set<string>();

  /** Undefined where the question goes away first. */
  async function lineFor({ id }: Pending): Promise<string | undefined> {
    await pause(READING_MS);
    if (ended.signal.aborted) return undefined;
    const gone = new AbortController();
    let line: string | undefined;
    input.write(null, { ctrl: true, name: "e" });
    input.write(null, { ctrl: true, name: "u" });
    input.question("answer: ", { signal: gone.signal }, (typed) => {
      line = typed;
    });
    while (line === undefined && !ended.signal.aborted && (await listPending()).some((each) => each.id === id)) {
      await pause(LOOK_MS / 3);
    }
    gone.abort();
    return line;
  }

  async function settle(pending: Pending): Promise<void> {
    if (pending.terminals.some((terminal) => ownTerminals().includes(terminal))) {
      skipped.add(pending.id);
      return notice(`${pending.who} has a question, but it can type on this terminal`, "answer in another one");
    }
    show(pending);
    const line = await lineFor(pending);
    if (ended.signal.aborted) return;
    const typed = ANSWERS[line?.trim().toLowerCase() ?? ""];
    const answer = typed === "yes" || (typed === "hold" && pending.hold) ? typed : "no";
    const isTaken = line !== undefined && (await answerPending(pending.id, answer));
    notice(isTaken ? (answer === "no" ? "refused" : "allowed") : "that question no longer waits");
  }

  notice("waiting for questions; Ctrl-C ends this");
  while (!ended.signal.aborted) {
    const next = (await listPending()).find(({ id }) => !skipped.has(id));
    await (next ? settle(next) : pause(LOOK_MS));
  }
  return 0;
}

export async function approve(asJson: boolean): Promise<ExitStatus> {
  if (process.env.CONFINE)
    throw new Failure("--approve", "does not work inside a sandbox", "run it in another terminal");
  if (asJson) {
    print(toJson((await listPending()).map(({ terminals: _, ...shown }) => shown)));
    return 0;
  }
  if (!isTerminal(0) || !isTerminal(1))
    throw new UsageError("--approve", "needs a terminal", "--json lists the questions");
  return converse();
}
