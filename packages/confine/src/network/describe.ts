import { printable } from "@paddock/cli";
import {
  isAddress,
  parseHosts,
  parseTarget,
  ruleFor,
  secretHosts,
  showTarget,
  type Target,
  wordThatAllows,
} from "@paddock/proxy";
import type { Policy } from "@paddock/sandbox";
import { optionThatAdds } from "../net-words.ts";
import type { Request } from "../request.ts";
import { agentHosts, reachOf, waysOf } from "./reach.ts";

const bindings = (request: Request): [name: string, words: string[]][] =>
  [...new Set(request.secrets)]
    // A value that is typed in place of a name is not shown.
    .map((name) => [name.replace(/=.*/s, ""), secretHosts(name, request.secretSources[name])]);

function networkLine(request: Request, { env }: Policy): string {
  if (request.net === "open") return "open";
  const spelt = (word: string) => (word === "agent" ? `agent (${agentHosts(request, env).join(" ")})` : word);
  return request.net.map(spelt).join(", ") || "none";
}

/** For `--explain`: its rows, and the policy as the sandbox would get it, less the proxy's port. It reads no secret. */
export function describeNetwork(request: Request, policy: Policy): { rows: string[][]; policy: Policy } {
  const { ports, forPolicy } = waysOf(request, policy.env);
  const rows = [
    ["network", networkLine(request, policy)],
    ...ports.map(({ port, hostPort }) => ["port", `${port}, as localhost:${hostPort} of the host`]),
    ...bindings(request).map(([name, words]) => [
      "secret",
      words.length > 0 ? `${name}: a placeholder; the value goes to ${words.join(", ")}` : `${name}: a plain variable`,
    ]),
  ];
  return { rows, policy: { ...policy, ...forPolicy } };
}

function answer(request: Request, { env }: Policy, target: Target): [verdict: string, ...lines: string[]] {
  const reach = reachOf(request, env);
  if (reach === "everything") return ["open", "rule: the network is open unless --net narrows it"];
  const rule = ruleFor(reach, target);
  if (!rule) {
    return [
      "closed",
      "rule: what --net does not name is closed",
      `to reach it: ${optionThatAdds(request, [wordThatAllows(target)])}`,
    ];
  }
  const isLocal = isAddress(target.host) || target.host === "localhost";
  const proviso = "if the name leads to a loopback, private or link-local address, that must be listed too";
  return ["open", `rule: --net ${rule.word}`, ...(isLocal ? [] : [proviso])];
}

/** Whether a host would be open to the command, which rule decides, and which secrets it would get. */
export function whyHost(request: Request, policy: Policy, typed: string): string | undefined {
  const target = parseTarget(typed);
  if (!target) return undefined;
  const notes = /[:/]/.test(typed) || isAddress(typed) ? [] : [`for a file of that name, write ./${typed}`];
  const [verdict, ...lines] = answer(request, policy, target);
  const secrets = bindings(request).filter(([, words]) => verdict === "open" && ruleFor(parseHosts(words), target));
  const gets = secrets.map(([name]) => `it gets the value of ${name}`);
  return `${[`${showTarget(target)}: ${verdict}`, ...lines, ...gets, ...notes].map(printable).join("\n  ")}\n`;
}
