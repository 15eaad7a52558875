// A waiting question is a listening socket. A sandbox that was given the folder to read still cannot connect to it,
// and the question of a killed run is plainly dead.
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { hasCode, MISSING, unless } from "@paddock/sys";
import { bridgePath } from "../folders.ts";
import { withShortName } from "../socket-path.ts";
import type { Answer, Shown } from "./question.ts";
import { ownTerminals } from "./terminals.ts";

export interface Pending extends Shown {
  id: string;
  /** The terminals of the run that asks, as device numbers. An answer must not be typed on one. */
  terminals: number[];
}

const ID = /^[\da-f]{12}$/;
/** A stopped run accepts and says nothing. */
const PATIENCE_MS = 5000;

const pendingFolder = (): string => bridgePath("asking");

/** Offers a question until `signal` aborts. Resolves with its first answer. */
export function offer(shown: Shown, signal: AbortSignal): Promise<Answer> {
  const pending: Pending = { id: randomBytes(6).toString("hex"), ...shown, terminals: ownTerminals() };
  const path = join(pendingFolder(), pending.id);
  const answers = ["yes", "no", ...(shown.hold ? ["hold"] : [])];
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => {
      socket.unref().on("error", () => {});
      socket.once("data", (data) => {
        const word = data.toString();
        const isAnswer = answers.includes(word);
        socket.end(signal.aborted || !(isAnswer || word === "show") ? "" : JSON.stringify(pending));
        if (isAnswer) resolve(word as Answer);
      });
    }).on("error", reject);
    mkdirSync(pendingFolder(), { recursive: true, mode: 0o700 });
    // Between bind and listen it would look dead, and be cleared away.
    withShortName(`${path}.new`, (name) => server.listen(name));
    if (server.listening) renameSync(`${path}.new`, path);
    signal.addEventListener("abort", () => {
      rmSync(path, { force: true });
      server.close();
    });
  });
}

async function exchange(id: string, word: Answer | "show"): Promise<Pending | undefined> {
  if (!ID.test(id)) return undefined;
  const path = join(pendingFolder(), id);
  try {
    const socket = withShortName(path, (name) => connect(name));
    socket.setTimeout(PATIENCE_MS, () => socket.destroy()).write(word);
    return JSON.parse(await text(socket));
  } catch (error) {
    if (hasCode(error, "ECONNREFUSED")) rmSync(path, { force: true });
    return undefined;
  }
}

/** The questions that all of the user's runs are waiting on, the most urgent first. */
export async function listPending(): Promise<Pending[]> {
  const ids = unless(MISSING, () => readdirSync(pendingFolder())) ?? [];
  const found = await Promise.all(ids.map((id) => exchange(id, "show")));
  return found.filter((pending) => pending !== undefined).sort((a, b) => a.expires - b.expires);
}

/** False where the question no longer waits, or does not offer that answer. */
export const answerPending = async (id: string, answer: Answer): Promise<boolean> =>
  (await exchange(id, answer)) !== undefined;
