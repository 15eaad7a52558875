import { Failure, t } from "@paddock/cli";
import { MOST_DATA, pack } from "../shares/fuse.ts";
import { splitFrames } from "./frames.ts";
import type { Line } from "./line.ts";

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
  private readonly waiting = new Map<unknown, { resolve(said: Said): void; reject(error: Error): void }>();
  private backlog: Buffer[] = [];
  private lastId = 0;
  isOpen = true;

  constructor(
    private readonly line: Line,
    private readonly serve: (channel: number, request: Buffer) => void,
  ) {
    const { input, output } = line;
    const sizeOf = (bytes: Buffer): number => {
      if (bytes.readUInt32LE(0) > MOST_FRAME) throw new RangeError("frame too long");
      return 8 + bytes.readUInt32LE(0);
    };
    const split = splitFrames(sizeOf, (frame) => this.backlog.push(frame));
    input.on("data", (chunk) => this.work(() => split(chunk)));
    output.on("drain", () => this.work()).on("error", () => {});
    input.on("error", () => {}).on("close", () => this.close());
    this.greeting = this.expect(undefined);
    input.resume();
  }

  send(channel: number, message: Buffer[]): void {
    const length = message.reduce((sum, part) => sum + part.length, 0);
    if (this.isOpen) this.line.output.write(Buffer.concat([pack(length, channel), ...message]));
  }

  ask(order: object): Promise<Said> {
    const id = ++this.lastId;
    this.send(0, [Buffer.from(JSON.stringify({ id, ...order }))]);
    return this.expect(id);
  }

  close(): void {
    this.isOpen = false;
    this.line.input.destroy();
    const problem = this.line.end() || t`vmctl's helper in the guest does not answer`;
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
    const { input, output } = this.line;
    output.cork();
    try {
      first();
      let done = 0;
      for (const frame of this.backlog) {
        if (output.writableLength > MOST_UNSENT) break;
        this.take(frame.readUInt32LE(4), frame.subarray(8));
        done++;
      }
      this.backlog = this.backlog.slice(done);
      if (this.backlog.length > 0) input.pause();
      else input.resume();
    } catch {
      this.close();
    }
    output.uncork();
  }

  private take(channel: number, message: Buffer): void {
    const said: Said | undefined = channel === 0 ? JSON.parse(message.toString()) : undefined;
    if (said) this.waiting.get(said.id)?.resolve(said);
    else this.serve(channel, message);
  }
}
