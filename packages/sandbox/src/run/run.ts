import { type Ending, Failure } from "@paddock/cli";
import { receive } from "../kernel/channel.ts";
import { ANY_CHILD, type Change, nextChange, WNOHANG, WUNTRACED } from "../kernel/spawn.ts";
import { close, must, SIG, syscall } from "../kernel/syscall.ts";
import { POLLHUP, poll, watch } from "../kernel/watch.ts";
import type { Report, StagePlan } from "../stage/protocol.ts";
import { Job } from "./job.ts";
import { type Members, membersOf } from "./members.ts";
import { complaintIn, type StageProcess, sendPlan, startStage } from "./stage-process.ts";

const PR_SET_CHILD_SUBREAPER = 36;

export interface Launch {
  argv: string[];
  /** Whether the child is bwrap, with the stage as process 1 inside. Otherwise the child becomes the command. */
  hasInit: boolean;
  /** Called while the stage starts, so its time is free. */
  plan(): StagePlan;
  /** Starts answering the calls that the filter traps, and returns the way to stop. */
  supervise(listener: number, members: Members, onError: (error: unknown) => void): () => void;
}

/** One run, from the start of the stage until none of its processes is left. */
class Run {
  private readonly job = new Job((signal) => this.interrupt(signal));
  private readonly stage: StageProcess;
  private readonly members: Members;
  private readonly stopReading: () => void;
  private readonly onChild = () => this.reap();
  // Listening for a signal does not keep Node running.
  private readonly keepAlive = setInterval(() => {}, 2 ** 30);
  private stopSupervising: (() => void) | undefined;
  private listener = -1;
  private phase: "starting" | "confined" | "abandoned" = "starting";
  private outcome: Ending | Error | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly settle: (outcome: Ending | Error) => void,
  ) {
    process.on("SIGCHLD", this.onChild);
    if (!launch.hasInit) must("prctl", PR_SET_CHILD_SUBREAPER, 1);
    try {
      this.stage = startStage(launch.argv);
    } catch (error) {
      this.release();
      throw error;
    }
    this.members = membersOf(this.stage.pid);
    this.stopReading = watch(this.stage.channel, () => this.readReports());
    this.orAbandon(() => {
      sendPlan(this.stage, launch.plan());
      this.job.watchGroup();
    });
  }

  private orAbandon(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.abandon(error as Error);
    }
  }

  /** A stage that finds its channel closed leaves by itself. bwrap, killed halfway, would leave a child behind. */
  private abandon(outcome: Ending | Error): void {
    if (this.phase === "abandoned") return;
    if (this.phase === "confined" || !this.launch.hasInit) syscall("kill", this.stage.pid, SIG.SIGKILL);
    this.outcome ??= outcome;
    this.phase = "abandoned";
    this.stopReading();
    close(this.stage.channel);
  }

  private interrupt(signal: number): void {
    this.readReports();
    if (this.phase === "starting" && signal !== SIG.SIGTSTP) this.abandon({ signal });
  }

  private readReports(): void {
    while (this.phase !== "abandoned") {
      const message = receive<Report>(this.stage.channel);
      if (message === "closed") this.stopReading();
      if (typeof message === "string") return;
      this.orAbandon(() => this.hear(message.value, message.fd));
    }
  }

  private hear(report: Report, fd: number): void {
    if (report.kind === "started") this.job.follow(fd);
    else if (report.kind === "changed") this.note(report.change);
    else if (report.kind === "failed") {
      const problem = report.status ? report.problem : `${report.problem}, so the sandbox cannot be set up`;
      this.outcome ??= new Failure(report.subject, problem, undefined, report.status);
    } else {
      this.phase = "confined";
      this.listener = fd;
      if (fd >= 0)
        this.stopSupervising = this.launch.supervise(fd, this.members, (error) => this.abandon(error as Error));
      const pidfd = this.launch.hasInit ? -1 : syscall("pidfd_open", this.stage.pid, 0);
      if (pidfd >= 0) this.job.follow(pidfd);
    }
  }

  private note(change: Change): void {
    if ("stoppedBy" in change) this.job.stopLike(change.stoppedBy);
    else this.outcome ??= change;
  }

  private reap(): void {
    const { pid } = this.stage;
    for (;;) {
      this.readReports();
      const next = this.launch.hasInit ? nextChange(pid, WNOHANG) : nextChange(ANY_CHILD, WNOHANG | WUNTRACED);
      if (!next) return;
      if (next.pid !== pid) continue;
      if (!("stoppedBy" in next.change)) {
        this.finish(next.change);
        return;
      }
      this.note(next.change);
    }
  }

  /** The listener hangs up when the last process with its filter is gone, so none can hide from this. */
  private sweep(): void {
    while (!(poll(this.listener) & POLLHUP)) {
      for (const { pid } of this.members.list()) syscall("kill", pid, SIG.SIGKILL);
      poll(this.listener, 200);
      while (nextChange(ANY_CHILD, WNOHANG));
    }
    while (nextChange(ANY_CHILD, WNOHANG));
  }

  private finish(ending: Ending): void {
    this.readReports();
    if (!this.launch.hasInit && this.listener >= 0) this.sweep();
    const wasKilled = "signal" in ending && (ending.signal === SIG.SIGINT || ending.signal === SIG.SIGTERM);
    if (this.phase === "starting" && !wasKilled) {
      const cause = complaintIn(this.stage.complaints) || "its inner stage ended early";
      this.outcome ??= new Failure("sandbox", `cannot be set up: ${cause}`, "`confine --doctor` checks this host");
    }
    this.stopSupervising?.();
    this.stopReading();
    if (this.phase !== "abandoned") close(this.stage.channel);
    for (const fd of [this.listener, this.stage.complaints]) close(fd);
    this.release();
    this.settle(this.outcome ?? ending);
  }

  private release(): void {
    this.job.end();
    syscall("prctl", PR_SET_CHILD_SUBREAPER, 0);
    process.off("SIGCHLD", this.onChild);
    clearInterval(this.keepAlive);
  }
}

/** Without `hasInit`, this reaps every child of the process, so node:child_process must have none running. */
export const runStage = (launch: Launch): Promise<Ending> =>
  new Promise((resolve, reject) => {
    new Run(launch, (outcome) => (outcome instanceof Error ? reject(outcome) : resolve(outcome)));
  });
