import { notice, t, toFailure } from "@paddock/cli";
import { loadConfig } from "../config/load.ts";
import type { Config, Vm } from "../config/types.ts";
import { machineOf, stateOfMachine } from "../machine.ts";
import { Line } from "./line.ts";
import { rulesOf } from "./rules.ts";
import { describeTunnel } from "./shown.ts";
import { publish } from "./state.ts";

/** sshd turns logins away when more than ten are under way. */
const AT_ONCE = 4;

/** Keeps the tunnels of one config open. */
export class Forwarder {
  readonly #lines = new Map<string, Line>();
  /** The VMs whose lines are being opened. One that is slow to answer holds up no other. */
  readonly #busy = new Set<string>();
  #configProblem: string | undefined;
  #looks = 0;
  #readAt = performance.now();

  constructor(private config: Config) {
    this.#follow();
  }

  /** Reads the config if that is due, and opens what is down. When it is asked to, everything is due. */
  async look(isAsked: boolean): Promise<void> {
    const interval = this.config.global.portforwardConfigCheckIntervalSec * 1000;
    if (isAsked || performance.now() - this.#readAt >= interval) await this.#reload();
    if (isAsked) {
      for (const line of this.#lines.values()) line.hurry();
      this.#looks++;
      this.#publish();
    }
    for (const vm of this.config.vms) void this.#tend(vm);
  }

  close(): void {
    for (const line of this.#lines.values()) line.close();
  }

  #publish(): void {
    const tunnels = Array.from(this.#lines.values(), ({ shown }) => shown);
    try {
      publish(this.config.path, { pid: process.pid, looks: this.#looks, configProblem: this.#configProblem, tunnels });
    } catch (error) {
      // A full disk is no reason to drop the tunnels.
      notice(toFailure(error).message);
    }
  }

  async #reload(): Promise<void> {
    this.#readAt = performance.now();
    const found = await loadConfig(this.config.path).then(
      (config) => config ?? t`${this.config.path} is gone`,
      (error) => toFailure(error).message,
    );
    const problem = typeof found === "string" ? found : undefined;
    if (problem !== this.#configProblem) {
      this.#configProblem = problem;
      notice(problem ?? t`the config is in order again`, ...(problem ? [t`the earlier rules stay in force`] : []));
      this.#publish();
    }
    if (typeof found === "string") return;
    this.config = found;
    this.#follow();
  }

  #follow(): void {
    const wanted = rulesOf(this.config);
    const dropped = [...this.#lines].filter(([key]) => !wanted.has(key));
    const added = [...wanted].filter(([key]) => !this.#lines.has(key));
    for (const [key, line] of dropped) {
      line.close();
      line.show("off");
      this.#lines.delete(key);
    }
    for (const [key, { vm, rule }] of added) {
      const line = new Line(vm.name, rule, (shown) => {
        notice(describeTunnel(shown));
        this.#publish();
      });
      this.#lines.set(key, line);
    }
    if (dropped.length + added.length > 0) this.#publish();
  }

  async #tend(vm: Vm): Promise<void> {
    const due = [...this.#lines.values()].filter(({ shown, isDue }) => shown.vm === vm.name && isDue);
    if (due.length === 0 || this.#busy.has(vm.name)) return;
    this.#busy.add(vm.name);
    try {
      const machine = await machineOf(this.config, vm);
      const { status, isOurs } = await stateOfMachine(machine);
      // One queue, which each of the openers draws from.
      const queue = due.values();
      const opener = async () => {
        for (const line of queue) if (line.isDue) await line.open(machine);
      };
      if (status === "running" && isOurs) await Promise.all(Array.from({ length: AT_ONCE }, opener));
      else for (const line of due) line.wait();
    } catch (error) {
      for (const line of due) line.fail(toFailure(error).message);
    } finally {
      this.#busy.delete(vm.name);
    }
  }
}
