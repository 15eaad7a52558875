import { openChannel } from "../kernel/channel.ts";
import { procText, signalSet } from "../kernel/proc.ts";
import { bitOf } from "../kernel/signals.ts";
import { endChild, spawn } from "../kernel/spawn.ts";
import { close } from "../kernel/syscall.ts";
import { systemProgram } from "../kernel/system-program.ts";

/** An idle `cat` that ends when its input is closed, as it is when confine dies. */
function startCat(): { pid: number; input: number } {
  const [input, theirs] = openChannel();
  const program = { file: systemProgram("cat") ?? "", argv: ["cat"], env: {} };
  const pid = spawn(program, { descriptors: [0, 1, 2].map((fd) => [theirs, fd]), blocksSignals: true });
  close(theirs);
  return { pid, input };
}

/**
 * Tells a signal that was sent to the whole process group, such as Ctrl-C, from one sent to confine alone. Node does
 * not say who sent a signal, so a process in the same group blocks them all, and /proc shows which it has been sent.
 */
export class Witness {
  private cat = startCat();
  private unclaimed = 0n;

  saw(signal: number): boolean {
    const pending = signalSet(procText(`${this.cat.pid}/status`), "ShdPnd");
    if (pending) {
      // A pending signal cannot be cleared from outside.
      const fresh = startCat();
      this.dismiss();
      this.cat = fresh;
    }
    const seen = this.unclaimed | pending;
    this.unclaimed = seen & ~bitOf(signal);
    return seen !== this.unclaimed;
  }

  dismiss(): void {
    close(this.cat.input);
    endChild(this.cat.pid);
  }
}
