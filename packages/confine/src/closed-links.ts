import { nearPath, notice, shellWord, someOf } from "@paddock/cli";
import { decidingRule } from "@paddock/sandbox";
import { resolveLinks } from "@paddock/sys";
import type { Host } from "./host.ts";
import type { Plan } from "./plan.ts";
import { agentFolders } from "./profiles/start.ts";
import { entriesOf } from "./toolchains/openings.ts";

/** An agent whose settings are links into a dotfiles folder would start without them, and say nothing. */
export function tellClosedLinks({ grants, policy }: Plan, host: Host): void {
  const folders = grants.length > 0 ? agentFolders(host).map(({ named }) => named) : [];
  for (const { path: folder } of grants.filter(({ named }) => folders.includes(named))) {
    const closed = entriesOf(folder)
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => ({ name, ...resolveLinks(`${folder}/${name}`) }))
      .filter(({ path, exists }) => exists && (decidingRule(policy, path)?.access ?? "hidden") === "hidden");
    if (closed.length === 0) continue;
    notice(
      `links in ${nearPath(folder)} lead to closed paths: ${someOf(closed.map(({ name }) => name))}`,
      `open them with ${closed.map(({ path }) => `-r ${shellWord(path)}`).join(" ")}`,
    );
  }
}
