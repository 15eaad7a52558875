import { agentTask, nodeTask, type Selection, select } from "./agent-tasks.ts";
import { bundleTasks } from "./bundle-tasks.ts";
import { checkEntries } from "./bundles.ts";
import { type Inventory, readInventory } from "./inventory.ts";
import { plainRun } from "./job-failure.ts";
import type { Plan } from "./plan.ts";
import { type Source, sourceOf } from "./sources.ts";
import type { InstallEntry, Target } from "./target.ts";
import { performTasks, type Task } from "./tasks.ts";
import { splitWord } from "./words.ts";

const nameOf = (entry: InstallEntry) => (typeof entry === "string" ? splitWord(entry)[0] : undefined);

/** The plan for `entries` and `needs`. A bundle that is needed comes in the versions that the config gives it. */
export function planFor(target: Target, entries: readonly InstallEntry[], needs: readonly string[]): Plan {
  const needed = checkEntries(needs).steps.map(({ bundle }) => bundle.name);
  const configured = target.install.filter((entry) => needed.some((name) => name === nameOf(entry)));
  const others = needs.filter((need) => !configured.some((entry) => nameOf(entry) === nameOf(need)));
  return checkEntries([...others, ...configured, ...entries]);
}

/** Looks at the guest once, then installs what it lacks of `plan`, and performs `more`. False where all was there. */
async function complete(target: Target, plan: Plan, more: (inventory: Inventory) => Task[]): Promise<boolean> {
  const names = plan.packages.map((word) => word.replace(/=.*/, ""));
  const inventory = await readInventory(target.driver, target.spec.name, names);
  const tasks = [...bundleTasks(target, plan, inventory), ...more(inventory)];
  if (tasks.length > 0) await performTasks(target, tasks);
  return tasks.length > 0;
}

/** Agents that do not run on it need it too, for the bridges and the guard. */
const nodeFor = (target: Target, sources: readonly Source[], { hasNode }: Inventory): Task[] =>
  !hasNode && sources.length > 0 ? [nodeTask(target)] : [];

function missingAgents(target: Target, sources: readonly Source[], inventory: Inventory): Task[] {
  const missing = sources.filter(({ type }) => !inventory.agents.some((agent) => agent.type === type));
  return [...nodeFor(target, missing, inventory), ...missing.map((source) => agentTask(source))];
}

export const needsOf = (sources: readonly Source[]): string[] => sources.flatMap(({ needs }) => needs);

/** Gives a running guest the bundles and agents that it lacks, and updates none. False where it lacked nothing. */
export async function provision(target: Target): Promise<boolean> {
  if (target.install.length === 0 && target.agents.length === 0) return false;
  const sources = [...new Set(target.agents)].map(sourceOf);
  const plan = planFor(target, target.install, needsOf(sources));
  return complete(target, plan, (inventory) => missingAgents(target, sources, inventory));
}

/** True where the agent was missing, and is now installed. */
export async function ensureAgent(target: Target, type: string): Promise<boolean> {
  const source = sourceOf(type);
  const { agents } = await readInventory(target.driver, target.spec.name);
  if (agents.some((agent) => agent.type === source.type)) return false;
  await installAgent(target, source);
  return true;
}

export const ensureBundles = (target: Target, words: readonly string[]): Promise<boolean> =>
  complete(target, planFor(target, [], words), () => []);

/** Installs or updates an agent. Without `wanted`, to its newest version. */
export function installAgent(target: Target, source: Source, wanted = ""): Promise<Selection> {
  let selection: Selection;
  const task = agentTask(source, wanted, (selected) => {
    selection = selected;
  });
  const more = (inventory: Inventory) => [...nodeFor(target, [source], inventory), task];
  return complete(target, planFor(target, [], source.needs), more).then(() => selection);
}

/** Selects the version that was selected before. */
export async function rollBackAgent({ driver, spec }: Target, source: Source): Promise<Selection> {
  return select(plainRun(driver, spec.name, `${spec.name}: ${source.type}`), source, "");
}
