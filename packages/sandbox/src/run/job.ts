import { constants } from "node:fs";
import { AT_FDCWD, O_CLOEXEC } from "@paddock/sys";
import { fieldOf, processOf, procText } from "../kernel/proc.ts";
import { bitOf, withBlocked } from "../kernel/signals.ts";
import { close, E, SIG, syscall } from "../kernel/syscall.ts";
import { Witness } from "./witness.ts";

// Listening for SIGUSR1 also keeps it from opening Node's debugger.
const RELAYED = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGTSTP"] as const;
const TIOCGPGRP = 0x540f;
const TIOCSPGRP = 0x5410;

/**
 * Makes confine and the command look like one process to the shell. They share a process group, as the command would
 * with its caller; each signal reaches the command once, and confine stops when the command does.
 */
export class Job {
  private readonly group = syscall("getpgid", 0);
  private readonly terminal = syscall("openat", AT_FDCWD, "/dev/tty", constants.O_NONBLOCK | O_CLOEXEC);
  private readonly listener = (name: NodeJS.Signals) => this.relay(SIG[name]);
  private readonly early: number[] = [];
  private witness: Witness | undefined;
  private pidfd: number | undefined;
  private wasToldToStop = false;

  /** `beforeStart` hears of signals that come while there is no command yet. They are passed on when there is. */
  constructor(private readonly beforeStart: (signal: number) => void) {
    for (const name of RELAYED) process.on(name, this.listener);
  }

  watchGroup(): void {
    this.witness = new Witness();
  }

  follow(pidfd: number): void {
    this.pidfd = pidfd;
    for (const signal of this.early) this.send(signal);
  }

  /** Signals the command, now or as soon as there is one. */
  send(signal: number): void {
    if (this.pidfd === undefined) this.early.push(signal);
    else syscall("pidfd_send_signal", this.pidfd, signal, 0, 0);
  }

  /** Stops as the command has, and returns when both go on. */
  stopLike(signal: number): void {
    const command = this.command();
    // With no job control, nobody would know to continue confine. A stop that is over needs no echo.
    if (command?.state !== "T" || (this.terminal < 0 && !this.wasToldToStop)) return;
    const hadTerminal = command.group !== this.group && this.foreground() === command.group;
    // A program that suspends itself means its whole job, but its signal ends at the sandbox's edge.
    const whom = signal === SIG.SIGSTOP || this.wasToldToStop ? process.pid : 0;
    this.wasToldToStop = false;
    process.off("SIGTSTP", this.listener);
    syscall("kill", whom, signal);
    process.on("SIGTSTP", this.listener);
    if (hadTerminal && this.foreground() === this.group) this.giveTerminalTo(command.group);
    if (this.command()?.state === "T") syscall("kill", -command.group, SIG.SIGCONT);
  }

  /** For when no process of the run is left. */
  end(): void {
    // An interactive shell takes the terminal, and cannot name a group outside its namespace to give it back to.
    const holder = this.foreground();
    if (holder > 0 && syscall("kill", -holder, 0) === -E.ESRCH) this.giveTerminalTo(this.group);
    for (const name of RELAYED) process.off(name, this.listener);
    this.witness?.dismiss();
    for (const fd of [this.terminal, this.pidfd ?? -1]) close(fd);
  }

  private relay(signal: number): void {
    const wasForGroup = this.witness?.saw(signal);
    if (signal === SIG.SIGTSTP) this.wasToldToStop = true;
    if (this.pidfd === undefined) this.beforeStart(signal);
    if (!wasForGroup || this.command()?.group !== this.group) this.send(signal);
  }

  private command() {
    return processOf(Number(fieldOf(procText(`self/fdinfo/${this.pidfd}`), "Pid")));
  }

  private foreground(): number {
    const group = Buffer.alloc(4);
    syscall("ioctl", this.terminal, TIOCGPGRP, group);
    return group.readInt32LE();
  }

  private giveTerminalTo(group: number): void {
    withBlocked(bitOf(SIG.SIGTTOU), () => syscall("ioctl", this.terminal, TIOCSPGRP, Int32Array.of(group)));
  }
}
