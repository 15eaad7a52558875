// One request to a connection. Each message is a line of JSON, and then as many bytes as its `size` says.
// The client inside uses this file too, so it imports nothing of the host's.
import type { Readable, Writable } from "node:stream";

export const CHANNEL_VARIABLE = "PADDOCK_CHANNEL";
export const LONGEST_LINE = 16 * 1024;
export const LARGEST_BODY = 32 * 2 ** 20;

const VERBS = ["open", "types", "paste", "copy", "view"] as const;
export type Verb = (typeof VERBS)[number];

export interface Request {
  verb: Verb;
  /** A URL, a media type or a page's name. */
  subject: string;
  size: number;
}

/** Any number of notes come before the one last reply. */
export type Reply = { note: string } | { error: string } | { size: number };

/** Undefined for anything but a well-formed request. */
export function parseRequest(line: string): Request | undefined {
  try {
    const { verb, subject, size } = JSON.parse(line);
    const isWellFormed = VERBS.includes(verb) && typeof subject === "string" && Number.isSafeInteger(size) && size >= 0;
    return isWellFormed ? { verb, subject, size } : undefined;
  } catch {
    return undefined;
  }
}

export function send(to: Writable, message: Request | Reply, body?: Buffer): void {
  to.write(`${JSON.stringify(message)}\n`);
  if (body?.length) to.write(body);
}

/** Takes lines and counted bytes from a stream, and reads no further ahead than it must. */
export class Reader {
  private rest: Buffer = Buffer.alloc(0);

  constructor(private readonly from: Readable) {}

  /** Undefined where the stream ends first, or the line is too long. */
  async line(): Promise<string | undefined> {
    const parts: Buffer[] = [];
    for (let size = 0; size <= LONGEST_LINE && (await this.fill()); ) {
      const end = this.rest.indexOf(10);
      const part = this.take(end < 0 ? this.rest.length : end + 1);
      parts.push(part);
      size += part.length;
      if (end >= 0 && size <= LONGEST_LINE) return Buffer.concat(parts, size - 1).toString();
    }
    return undefined;
  }

  /** Undefined where the stream ends first. */
  async bytes(size: number): Promise<Buffer | undefined> {
    const all = Buffer.allocUnsafe(size);
    for (let done = 0; done < size; done += this.take(size - done).copy(all, done)) {
      if (!(await this.fill())) return undefined;
    }
    return all;
  }

  /** Puts back what was read ahead, for the stream to be piped. */
  release(): void {
    if (this.rest.length > 0) this.from.unshift(this.take(this.rest.length));
  }

  private take(most: number): Buffer {
    const taken = this.rest.subarray(0, most);
    this.rest = this.rest.subarray(taken.length);
    return taken;
  }

  private async fill(): Promise<boolean> {
    const { from } = this;
    while (this.rest.length === 0) {
      this.rest = from.read() ?? this.rest;
      if (this.rest.length > 0) break;
      if (from.readableEnded || from.destroyed) return false;
      await new Promise<void>((resolve) => {
        const wake = () => {
          from.off("readable", wake).off("end", wake).off("close", wake);
          resolve();
        };
        from.on("readable", wake).on("end", wake).on("close", wake);
      });
    }
    return true;
  }
}
