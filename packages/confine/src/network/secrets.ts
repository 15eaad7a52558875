import { Failure, notice } from "@paddock/cli";
import { type Credential, type HostList, readSecrets, ruleFor, wordsBeyond } from "@paddock/proxy";
import type { Policy } from "@paddock/sandbox";
import type { Run } from "../attachment.ts";
import { optionThatAdds } from "../net-words.ts";
import type { Request } from "../request.ts";
import type { Published } from "./ports.ts";

/** A shorter value turns up in other text by chance. */
const TELLING_LENGTH = 8;

/** Puts the placeholder wherever a variable holds the value, whatever its name and whoever passed it. */
function withoutValue(policy: Policy, { name, value, placeholder }: Credential): Policy {
  if (typeof value !== "string") return policy;
  const holds = (text: string) => (value.length < TELLING_LENGTH ? text.trim() === value : text.includes(value));
  if (value.length >= TELLING_LENGTH && policy.command.some(holds)) {
    throw new Failure(name, "its value is among the command's arguments", `let a shell inside expand $${name}`);
  }
  const clean = (text: string) => (holds(text) ? text.split(value).join(placeholder) : text);
  return { ...policy, env: Object.fromEntries(Object.entries(policy.env).map(([key, text]) => [key, clean(text)])) };
}

/** Reads the run's secrets. The policy that comes back holds only placeholders for those that are bound to hosts. */
export async function withSecrets({ policy, request, host, credentials: lent = [] }: Run) {
  const { variables, credentials: own } = await readSecrets(request.secrets, request.secretSources, host.env);
  const credentials = [...own, ...lent];
  return {
    own,
    credentials,
    policy: credentials.reduce(withoutValue, { ...policy, env: { ...policy.env, ...variables } }),
  };
}

/** confine's own relay would listen at such a port, and carry the value in. */
export function refusePublished(credentials: readonly Credential[], ports: readonly Published[]): void {
  for (const { hostPort: port } of ports) {
    const bound = credentials.find(({ hosts }) => ["127.0.0.1", "::1"].some((host) => ruleFor(hosts, { host, port })));
    if (bound) throw new Failure(`--port ${port}`, `is where the value of ${bound.name} goes`, "choose another port");
  }
}

/** A binding does not widen `--net`, so a secret may have nowhere to go. */
export function tellUnreachable(credentials: readonly Credential[], reach: HostList, request: Request): void {
  for (const { name, hosts } of credentials) {
    const meets = (rule: HostList[number]) =>
      reach.some((open) => wordsBeyond([rule], [open]).length === 0 || wordsBeyond([open], [rule]).length === 0);
    if (hosts.some(meets)) continue;
    const option = optionThatAdds(request, wordsBeyond(hosts, reach));
    notice(`${name} is bound to hosts that cannot be reached; allow them with ${option}`);
  }
}
