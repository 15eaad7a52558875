import { processOf } from "../kernel/proc.ts";
import { E, syscall } from "../kernel/syscall.ts";
import { SCHEDULING } from "../plan/filter.ts";
import type { Members } from "../run/members.ts";
import { type Answer, type Call, type Handlers, PROCEED } from "./call.ts";

const EVERYONE = -1;

/** Lets calls that act on a process by its number reach only the processes of the run. */
export function processHandlers(members: Members): Handlers {
  const aimedAt =
    (index: number) =>
    (call: Call): Answer => {
      const target = call.int(index);
      if (target === 0 || target === call.pid || (target > 0 && members.has(target))) return PROCEED;
      return target > 0 && !processOf(target) ? -E.ESRCH : -E.EPERM;
    };

  /** A group can hold outsiders, so its members are signalled one by one. */
  function signalMany(call: Call): Answer {
    const target = call.int(0);
    const group = target === 0 ? processOf(call.pid)?.group : -target;
    const receivers = members
      .list()
      .filter((each) => (target === EVERYONE ? each.pid !== call.pid : each.group === group));
    const results = receivers.map(({ pid }) => syscall("kill", pid, call.int(1)));
    return results.includes(0) ? 0 : (results[0] ?? -E.ESRCH);
  }

  const first = aimedAt(0);
  return {
    kill: (call) => (call.int(0) > 0 ? first(call) : signalMany(call)),
    tkill: first,
    tgkill: first,
    rt_sigqueueinfo: first,
    rt_tgsigqueueinfo: first,
    prlimit64: first,
    ...Object.fromEntries(SCHEDULING.map((name) => [name, first])),
    setpriority: aimedAt(1),
    ioprio_set: aimedAt(1),
    // The filter passes on only F_SETOWN.
    fcntl: aimedAt(2),
  };
}
