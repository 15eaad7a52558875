import { type ChildProcess, fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { homedir } from "node:os";
import type { Reply } from "./api.ts";

const [KEPT_READY, MOST_WORKERS] = [2, 6];

/** What a worker is sent. */
export interface Order {
  name: string;
  /** The request's JSON, which can be too long to parse in the server. */
  body: string;
  /** Signs tickets. */
  key: string;
  /** The folder in which the user started the page. */
  here: string;
}

/** The libraries block, on files, locks and sandboxes, so each job has a process to itself while it lasts. */
export class Pool {
  private readonly key = randomBytes(32).toString("hex");
  private readonly idle = new Set<ChildProcess>();
  private readonly waiting: (() => void)[] = [];
  private busy = 0;

  constructor(
    private readonly script: string,
    private readonly here: string,
  ) {
    while (this.idle.size < KEPT_READY) this.idle.add(this.start());
  }

  /** The JSON of a job's reply. A job that has not begun is dropped once nobody `isWaiting` for it. */
  async run(name: string, body: string, isWaiting: () => boolean): Promise<string> {
    if (this.busy < MOST_WORKERS) this.busy++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return isWaiting() ? await this.ask({ name, body, key: this.key, here: this.here }) : "";
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.busy--;
    }
  }

  private start(): ChildProcess {
    // In a session of its own it is spared the Ctrl-C that ends the server, and finishes what it is writing.
    const worker = fork(this.script, { cwd: homedir(), detached: true, stdio: ["ignore", "ignore", "ignore", "ipc"] });
    const forget = () => this.idle.delete(worker);
    return worker.on("error", forget).on("exit", forget);
  }

  private ask(order: Order): Promise<string> {
    const [worker = this.start()] = this.idle;
    this.idle.delete(worker);
    return new Promise((resolve) => {
      const lost = (cause: unknown, signal?: string | null) =>
        resolve(
          JSON.stringify({ problem: [`the work was cut short: ${signal ?? cause}`, "try again"] } satisfies Reply),
        );
      worker.once("error", lost).once("exit", lost);
      worker.once("message", (reply: string) => {
        this.idle.add(worker.off("error", lost).off("exit", lost));
        resolve(reply);
      });
      worker.send(order);
    });
  }
}
