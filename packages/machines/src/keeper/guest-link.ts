import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { Failure, t } from "@paddock/cli";
import type { Invocation } from "../driver.ts";
import { MOST_DATA, pack } from "../shares/fuse.ts";
import { splitFrames } from "./frames.ts";

const MOST_FRAME = MOST_DATA + 8192;
/** A guest that asks without reading the answers is made to wait. */
const MOST_UNSENT = 32 * 2 ** 20;
const ANSWER_MS = 120_000;

/** What the helper says on channel 0. It comes from the guest, so any field may be anything. */
export type Said = Record<string, unknown>;

/** One connection to the helper in a guest. */
export class GuestLink {
  /** Its first words. */
  readonly greeting: Promise<Said>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly waiting = new Map<unknown, { resolve(said: Said): void; reject(error: Error): void }>();
  private backlog: Buffer[] = [];
  private lastId = 0;
  private lastWords = "";
  isOpen = true;

  constructor(
    { argv: [program = "", ...args], env }: Invocation,
    private readonly serve: (channel: number, request: Buffer) => void,
  ) {
    this.child = spawn(program, args, { env: { ...process.env, ...env } });
    const { stdin, stdout, stderr } = this.child;
    const sizeOf = (bytes: Buffer): number => {
      if (bytes.readUInt32LE(0) > MOST_FRAME) throw new RangeError("frame too long");
      return 8 + bytes.readUInt32LE(0);
    };
    const split = splitFrames(sizeOf, (frame) => this.backlog.push(frame));
    stdout.on("data", (chunk) => this.work(() => split(chunk)));
    stdin.on("drain", () => this.work()).on("error", () => {});
    stderr.on("data", (chunk) => (this.lastWords = `${this.lastWords}${chunk}`.slice(-1000)));
    this.child.on("error", () => this.close()).on("exit", () => setTimeout(() => this.close(), 20));
    this.greeting = this.expect(undefined);
  }

  send(channel: number, message: Buffer[]): void {
    const length = message.reduce((sum, part) => sum + part.length, 0);
    if (this.isOpen) this.child.stdin.write(Buffer.concat([pack(length, channel), ...message]));
  }

  ask(order: object): Promise<Said> {
    const id = ++this.lastId;
    this.send(0, [Buffer.from(JSON.stringify({ id, ...order }))]);
    return this.expect(id);
  }

  close(): void {
    this.isOpen = false;
    this.child.kill();
    const problem = this.lastWords.trim().split("\n").at(-1) || t`vmctl's helper in the guest does not answer`;
    for (const { reject } of this.waiting.values()) reject(new Failure("", problem));
    this.waiting.clear();
  }

  private expect(id: number | undefined): Promise<Said> {
    const timer = setTimeout(() => this.close(), this.isOpen ? ANSWER_MS : 0);
    return new Promise<Said>((resolve, reject) => this.waiting.set(id, { resolve, reject })).finally(() => {
      clearTimeout(timer);
      this.waiting.delete(id);
    });
  }

  private work(first = () => {}): void {
    const { stdin, stdout } = this.child;
    stdin.cork();
    try {
      first();
      let done = 0;
      for (const frame of this.backlog) {
        if (stdin.writableLength > MOST_UNSENT) break;
        this.take(frame.readUInt32LE(4), frame.subarray(8));
        done++;
      }
      this.backlog = this.backlog.slice(done);
      if (this.backlog.length > 0) stdout.pause();
      else stdout.resume();
    } catch {
      stdout.destroy();
      this.close();
    }
    stdin.uncork();
  }

  private take(channel: number, message: Buffer): void {
    const said: Said | undefined = channel === 0 ? JSON.parse(message.toString()) : undefined;
    if (said) this.waiting.get(said.id)?.resolve(said);
    else this.serve(channel, message);
  }
}
