import { lstatSync, statSync } from "node:fs";
import { nearPath, printable, shellWord } from "@paddock/cli";
import { decidingRule } from "@paddock/sandbox";
import { DENIED, isWithin, MISSING, resolveLinks, unless } from "@paddock/sys";
import { absolute, type Host } from "./host.ts";
import type { GuardedPlan } from "./in-place/guard-plan.ts";
import type { Request } from "./request.ts";

const OF_THE_SANDBOX = /^\/(dev|proc)(\/|$)|^\/tmp$/;
const MAY_BE_HOST = /^[a-z]+:\/\/|^localhost$|^(?![.~])[^/]*[.:][^/]*$/i;
const VERDICTS = { write: "readable and writable", read: "readable, not writable", socket: "open", hidden: "closed" };

function answer({ policy, place }: GuardedPlan, host: Host, path: string): [verdict: string, ...lines: string[]] {
  const word = shellWord(nearPath(path));
  const rule = decidingRule(policy, path);
  const decided = rule ? `rule: ${rule.access} ${rule.path} (${rule.reason})` : "rule: what no rule opens is closed";
  const isSocket = unless([...MISSING, ...DENIED], () => statSync(path).isSocket()) ?? /\.sock(et)?$/.test(path);

  if (isSocket && rule?.access !== "socket" && rule?.access !== "write") {
    return [
      "closed",
      "rule: the host's UNIX sockets are closed, since the program behind one would act for the command",
      `open it with --socket ${word}`,
      "a socket such as Docker's gives the whole machine away: for that work, use a virtual machine (vmctl)",
    ];
  }
  if (!rule && OF_THE_SANDBOX.test(path)) {
    return ["the sandbox's own", "rule: the sandbox gives the command its own /proc, devices and temporary folder"];
  }
  if (rule?.access === "write" || rule?.access === "socket") return [VERDICTS[rule.access], decided];

  const isOwn = [host.state, host.caches, ...place.own].some((own) => isWithin(own, path) || isWithin(path, own));
  const toWrite = isOwn
    ? "it cannot be made writable, since confine keeps its own files there"
    : `to write it: -w ${word}`;
  const lines = [decided, ...(rule?.access === "read" ? [] : [`to read it: -r ${word}`]), toWrite];
  if (place.isFork && isWithin(path, place.source)) {
    const copy = nearPath(place.folder + path.slice(place.source.length));
    lines.splice(
      1,
      0,
      `the command works on the fork's copy, ${copy}, unless git ignores it; -d works in place`,
      "to bring an ignored file into new forks, list it in .worktreeinclude",
    );
  }
  return [VERDICTS[rule?.access ?? "hidden"], ...lines];
}

/** Whether a path or a host would be open to the command, which rule decides, and the option that would change it. */
export async function why(plan: GuardedPlan, host: Host, typed: string, request: Request): Promise<string> {
  const isFile = () => unless([...MISSING, ...DENIED], () => lstatSync(absolute(host, typed)));
  const ofHost =
    MAY_BE_HOST.test(typed) &&
    !isFile() &&
    (await import("./network/describe.ts")).whyHost(request, plan.policy, typed);
  if (ofHost) return ofHost;
  const { path } = resolveLinks(absolute(host, typed));
  const [verdict, ...lines] = answer(plan, host, path);
  return `${[`${path}: ${verdict}`, ...lines].map(printable).join("\n  ")}\n`;
}
