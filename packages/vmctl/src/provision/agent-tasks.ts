import { shellWord, t } from "@paddock/cli";
import { told } from "./job.ts";
import type { Source } from "./sources.ts";
import type { Target } from "./target.ts";
import { furnishings, type Run, type Task } from "./tasks.ts";

/** What an update or a rollback came to. `before` is undefined after a first installation. */
export interface Selection {
  version: string;
  before: string | undefined;
}

export const nodeTask = ({ spec, watcher }: Target): Task => ({
  subject: "Node.js",
  hosts: ["nodejs.org"],
  perform(run) {
    watcher.step(t`${spec.name}: installing the agents' Node.js`);
    return run({ scripts: ["furnish", "node", "jobs/node"], variables: furnishings() });
  },
});

/** Selects a version that is installed. The empty one is the previous. */
export async function select(run: Run, { type, command, env }: Source, version: string): Promise<Selection> {
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`);
  const variables = { ...furnishings(), agent_exports: exports.join("\n") };
  const outcome = await run({ scripts: ["furnish", "jobs/select"], args: [type, command, version], variables });
  const [selected = "", before] = told(outcome, "selected").at(-1) ?? [];
  return { version: selected, before: before || undefined };
}

/** Installs a version, by default the newest, beside the current one, and selects it once it has run. */
export function agentTask(source: Source, wanted = "", onSelected?: (selection: Selection) => void): Task {
  const { type, check, script, variables, env, hosts } = source;
  return {
    subject: type,
    hosts,
    async perform(run) {
      const scripts = ["node", `sources/${script}`, "jobs/prepare"];
      const outcome = await run({ scripts, args: [type, wanted, ...check], variables, env });
      const selection = await select(run, source, told(outcome, "version").at(-1)?.[0] ?? "none");
      onSelected?.(selection);
    },
  };
}
