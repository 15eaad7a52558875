import { toFailure } from "@paddock/cli";
import { keep, readDuties, reviveKeeper, socketPath } from "@paddock/machines";
import type { ForwardRule } from "../config/types.ts";
import type { Machine } from "../machine.ts";
import { showRule } from "./rules.ts";
import type { TunnelState } from "./state.ts";
import { openTunnels, type Tunnel } from "./tunnel.ts";

const LONGEST_REST_MS = 15_000;
/** Some drivers run a program to tell whether a VM runs. */
const WAITING_MS = 3000;
/** A restored guest holds its ports for the old connection for a few seconds. */
const FORGIVEN = 4;

/** SOCKS is served by the machine's own proxy and not by ssh, which would lead past `net` and onto the host's loopback. */
async function tunnelFor({ spec: { name, net } }: Machine, rule: ForwardRule): Promise<Tunnel> {
  if (rule.type !== "socks5")
    return { listensIn: rule.type === "local" ? "host" : "vm", vm: rule.vmAddr, host: rule.hostAddr };
  await (readDuties(name)?.net ? reviveKeeper(name) : keep(name, { net }));
  return { listensIn: "vm", vm: rule.vmAddr, host: socketPath(name, "proxy") };
}

/** One rule, on a connection of its own, so that neither its failure nor its removal disturbs another. */
export class Line {
  shown: TunnelState;
  #attempt: AbortController | undefined;
  #failures = 0;
  #dueAt = 0;
  #hasWorked = false;

  constructor(
    vm: string,
    private readonly rule: ForwardRule,
    private readonly onChange: (shown: TunnelState) => void,
  ) {
    this.shown = { vm, rule: showRule(rule), state: "opening" };
  }

  get isDue(): boolean {
    return !this.#attempt && performance.now() >= this.#dueAt;
  }

  /** Has a line that is down start afresh. */
  hurry(): void {
    if (this.shown.state === "open") return;
    [this.#failures, this.#dueAt] = [0, 0];
    this.shown = { ...this.shown, state: "opening", problem: undefined };
  }

  show(state: TunnelState["state"], problem?: string): void {
    if (state === this.shown.state && problem === this.shown.problem) return;
    this.shown = { ...this.shown, state, problem };
    this.onChange(this.shown);
  }

  wait(): void {
    if (!this.isDue) return;
    [this.#failures, this.#dueAt] = [0, performance.now() + WAITING_MS];
    this.show("waiting");
  }

  fail(problem: string): void {
    this.#dueAt = performance.now() + Math.min(LONGEST_REST_MS, 500 * 2 ** this.#failures++);
    if (this.#hasWorked && this.#failures <= FORGIVEN) this.show("opening");
    else this.show("failed", problem);
  }

  /** Resolves once it is open or has failed. */
  async open(machine: Machine): Promise<void> {
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    const onEnd = (problem: string) => {
      this.#attempt = undefined;
      if (!signal.aborted) this.fail(problem);
    };
    try {
      if (this.shown.state === "waiting") this.show("opening");
      const { ended } = await openTunnels(machine, [await tunnelFor(machine, this.rule)], signal);
      const openedAt = performance.now();
      this.#hasWorked = true;
      this.show("open");
      ended.then((problem) => {
        // A guest that drops every connection at once is not tried at full speed.
        if (performance.now() - openedAt > LONGEST_REST_MS) this.#failures = 0;
        onEnd(problem);
      });
    } catch (error) {
      onEnd(toFailure(error).problem);
    }
  }

  close(): void {
    this.#attempt?.abort();
    this.#dueAt = Number.POSITIVE_INFINITY;
  }
}
