import { systemError } from "@paddock/sys";
import { send } from "../kernel/channel.ts";
import { E } from "../kernel/syscall.ts";
import type { MakeSocket } from "../network/own-loopback.ts";
import type { Order } from "../stage/protocol.ts";

/** Asks the stage for sockets, one at a time so that neither end of the channel fills. */
export class StageSockets {
  private queue: Promise<unknown> = Promise.resolve();
  /** Whether the stage has gone. Its ending then says more than a request that failed. */
  hasEnded = false;
  private waiting: ((result: number) => void) | undefined;

  constructor(private readonly channel: number) {}

  readonly make: MakeSocket = (socket) => {
    const made = this.queue.then(async () => {
      const result = await new Promise<number>((resolve) => {
        this.waiting = resolve;
        if (this.hasEnded || !send(this.channel, { socket } satisfies Order)) this.end();
      });
      if (result < 0) throw systemError("socket", undefined, -result);
      return result;
    });
    this.queue = made.catch(() => {});
    return made;
  };

  /** Takes a descriptor, or a negated error number. */
  hear(result: number): void {
    this.waiting?.(result);
  }

  end(): void {
    this.hasEnded = true;
    this.hear(-E.EPIPE);
  }
}
