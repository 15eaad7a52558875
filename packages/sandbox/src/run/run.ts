import { type Ending, Failure } from "@paddock/cli";
import { receive } from "../kernel/channel.ts";
import { type Change, nextChange, WNOHANG, WUNTRACED } from "../kernel/spawn.ts";
import { close, SIG, syscall } from "../kernel/syscall.ts";
import { watch } from "../kernel/watch.ts";
import type { MakeSocket } from "../network/own-loopback.ts";
import type { Report, StagePlan } from "../stage/protocol.ts";
import { Job } from "./job.ts";
import { type Members, membersOf, sweep } from "./members.ts";
import { Orphans } from "./orphans.ts";
import { complaintIn, type StageProcess, sendPlan } from "./stage-process.ts";
import { StageSockets } from "./stage-sockets.ts";

export interface Launch {
  stage: StageProcess;
  /** Whether the child is bwrap, with the stage as process 1 inside. Otherwise the child becomes the command. */
  hasInit: boolean;
  /** Called while the stage starts, so its time is free. */
  plan(): StagePlan;
  /** The command starts once this is done. The stage makes sockets for as long as it is there. */
  wire(makeSocket: MakeSocket): Promise<void>;
  /** Starts answering the calls that the filter traps, and returns the way to stop. */
  supervise(listener: number, members: Members, onError: (error: unknown) => void): () => void;
}

/** One run, from the start of the stage until none of its processes is left. */
class Run {
  private readonly job = new Job((signal) => this.interrupt(signal));
  private readonly stage: StageProcess;
  private readonly members: Members;
  private readonly orphans: Orphans | undefined;
  private readonly sockets: StageSockets;
  private readonly stopReading: () => void;
  private readonly onChild = () => this.reap();
  // Listening for a signal does not keep Node running.
  private readonly keepAlive = setInterval(() => {}, 2 ** 30);
  private stopSupervising: (() => void) | undefined;
  private listener = -1;
  private phase: "starting" | "confined" | "over" = "starting";
  /** Whether only the stage and bwrap are left, and leaving. */
  private isEmpty = false;
  private outcome: Ending | Error | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly settle: (outcome: Ending | Error) => void,
  ) {
    process.on("SIGCHLD", this.onChild);
    this.stage = launch.stage;
    this.members = membersOf(this.stage.pid);
    this.orphans = launch.hasInit ? undefined : new Orphans(this.stage.pid, this.members);
    this.sockets = new StageSockets(this.stage.channel);
    this.stopReading = watch(this.stage.channel, this.onChild);
    this.begin().catch((error) => this.phase === "starting" && !this.sockets.hasEnded && this.abandon(error));
    // The stage may have ended before anyone listened.
    this.reap();
  }

  private async begin(): Promise<void> {
    const plan = this.launch.plan();
    await this.launch.wire(this.sockets.make);
    if (this.phase === "over") return;
    sendPlan(this.stage, plan);
    this.job.watchGroup();
  }

  private orAbandon(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.abandon(error as Error);
    }
  }

  private abandon(outcome: Ending | Error): void {
    this.outcome ??= outcome;
    if (!this.launch.hasInit) syscall("kill", this.stage.pid, SIG.SIGKILL);
    else if (this.phase === "confined") this.job.send(SIG.SIGKILL);
    // bwrap, killed halfway, would leave a child behind. A stage that finds its channel closed leaves by itself.
    else this.hangUp();
  }

  private hangUp(): void {
    this.stopReading();
    this.sockets.end();
    if (this.phase !== "over") close(this.stage.channel);
    this.phase = "over";
  }

  private interrupt(signal: number): void {
    this.readReports();
    if (this.phase === "starting" && signal !== SIG.SIGTSTP) this.abandon({ signal });
  }

  private readReports(): void {
    while (this.phase !== "over") {
      const message = receive<Report>(this.stage.channel);
      if (message === "closed") this.stopReading();
      if (typeof message === "string") return;
      this.orAbandon(() => this.hear(message.value, message.fd));
    }
  }

  private hear(report: Report, fd: number): void {
    if (report.kind === "started") this.job.follow(fd);
    else if (report.kind === "socket") this.sockets.hear(report.errno ? -report.errno : fd);
    else if (report.kind === "changed") {
      this.isEmpty = report.wasLast;
      this.note(report.change);
    } else if (report.kind === "failed") {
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
    for (;;) {
      this.readReports();
      this.orphans?.reap();
      const next = nextChange(this.stage.pid, this.launch.hasInit ? WNOHANG : WNOHANG | WUNTRACED);
      if (!next && this.isEmpty) {
        // Taking down the namespaces takes milliseconds, in which confine can do its own clearing up.
        process.once("exit", () => nextChange(this.stage.pid));
        this.finish({ code: 0 });
      }
      if (!next) return;
      if (!("stoppedBy" in next.change)) {
        this.finish(next.change);
        return;
      }
      this.note(next.change);
    }
  }

  private finish(ending: Ending): void {
    this.readReports();
    this.stopSupervising?.();
    if (!this.launch.hasInit && this.listener >= 0) sweep(this.listener, this.members);
    const wasKilled = "signal" in ending && (ending.signal === SIG.SIGINT || ending.signal === SIG.SIGTERM);
    if (this.phase === "starting" && !wasKilled) {
      const cause = complaintIn(this.stage.complaints) || "its inner stage ended early";
      this.outcome ??= new Failure("sandbox", `cannot be set up: ${cause}`, "`confine --doctor` checks this host");
    }
    this.hangUp();
    for (const fd of [this.listener, this.stage.complaints]) close(fd);
    this.job.end();
    this.orphans?.end();
    process.off("SIGCHLD", this.onChild);
    clearInterval(this.keepAlive);
    this.settle(this.outcome ?? ending);
  }
}

export const runStage = (launch: Launch): Promise<Ending> =>
  new Promise((resolve, reject) => {
    new Run(launch, (outcome) => (outcome instanceof Error ? reject(outcome) : resolve(outcome)));
  });
