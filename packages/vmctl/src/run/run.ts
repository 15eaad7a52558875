import { existsSync } from "node:fs";
import { join } from "node:path";
import { allAgents, holdProfile, openProfile } from "@paddock/agents";
import { readAllowed } from "@paddock/bridges";
import { type Call, type Ending, endAs, t, UsageError } from "@paddock/cli";
import { holdFork } from "@paddock/forks";
import type { Config } from "../config/types.ts";
import type { Context } from "../context.ts";
import { ensureTunnels } from "../forwarding/ensure.ts";
import type { Handler } from "../handler.ts";
import { AGENT_ABSENT } from "../provision/launcher.ts";
import { attend, settleInterrupted } from "./attend.ts";
import { type ChosenAgent, entryNamed, profileFor, recipeNamed } from "./chosen-agent.ts";
import type { run as table } from "./commands.ts";
import { hasTerminal } from "./enter.ts";
import { shareAt, withLoans } from "./loans.ts";
import { proxiesOf } from "./proxies.ts";
import { projectOf, workFolder } from "./site.ts";
import { withSnapshots } from "./snapshots.ts";
import { type Options, planStart, profileTarget, type Surroundings, start } from "./start.ts";
import { checkUnattended } from "./unattended.ts";
import { readyWorkplace, type Workplace } from "./workplace.ts";

/** The agent's name and its arguments. With a profile, all words after `--` are arguments. */
async function wordsOf({ ask }: Context, config: Config | undefined, call: Call<typeof table>): Promise<string[]> {
  const { operands, rest = [], options } = call;
  if (operands.length > 0) return [...operands, ...rest];
  if (options.profile !== undefined) return [openProfile(options.profile).agent, ...rest];
  const names = [...new Set([...(config?.agents ?? []), ...allAgents()].map(({ name }) => name))];
  return rest.length > 0 ? rest : [await ask.pick(t`Which agent?`, names, t`name one of: ${names.join(", ")}`)];
}

async function runIn(context: Context, place: Workplace, agent: ChosenAgent, args: string[], options: Options) {
  const { machine, project } = place;
  const { entry, profile } = agent;
  const planned = planStart(agent, args, options);
  const loans = [...place.loans, ...(profile ? [shareAt(profile.home, profileTarget(profile.name), false)] : [])];
  if (Object.keys(entry.hooks).length > 0) {
    const launch = { project, command: [agent.recipe.program, ...args], profile: profile?.name ?? null };
    const { env, files, mounts } = await (await import("./hooks.ts")).answerOfHooks(context, entry, launch);
    Object.assign(planned.env, env);
    for (const [name, contents] of Object.entries(files)) {
      planned.env[name] = join(planned.folder, `file-${name}`);
      planned.files.set(join(planned.folder, `file-${name}`), contents);
    }
    loans.push(...mounts.map(({ path, write }) => shareAt(path, path, !write)));
  }
  const shares = [
    ...place.state.shares.filter(({ target }) => !loans.some((loan) => loan.target === target)),
    ...loans,
  ];
  const around: Surroundings = {
    config: await context.config(),
    machine,
    agent,
    proxies: await proxiesOf(machine.vm, entry, options.proxychains),
    work: { share: place.share, folder: place.folder, usesTmux: options.tmux },
    allow: options.allow,
    writable: shares.filter(({ isReadOnly }) => !isReadOnly).map(({ source }) => source),
  };
  await ensureTunnels(context, machine.vm.name);
  const install = async () => (await import("./installing.ts")).install(context, around);
  // Otherwise the guest is not asked first: the agent's launcher says so where it is absent.
  if (!place.wasRunning || options.tmux || around.proxies.proxychains) await install();

  async function agentRun(): Promise<Ending> {
    const ending = await start(planned, around);
    return "code" in ending && ending.code === AGENT_ABSENT && (await install()) ? start(planned, around) : ending;
  }
  await checkUnattended({ shares });
  // What was planted is set aside first, so that the last snapshot does not hold it.
  const attended = () => attend(shares, agentRun);
  // The agent can change each of the VM's mounts, and not only the one that it starts in.
  const saved = around.config.mounts.filter(
    ({ vm, source }) => vm === machine.vm.name && around.writable.includes(source) && existsSync(source),
  );
  return withLoans(machine, loans, () => withSnapshots(options["disable-backups"] ? [] : saved, attended));
}

export const run: Handler<typeof table> = async (context, call) => {
  const { options } = call;
  // This reads the user's recipes too.
  const found = await context.configIfAny().finally(settleInterrupted);
  const [name = "", ...args] = await wordsOf(context, found, call);
  const recipe = recipeNamed(found, name);
  const profile = profileFor(options.profile, recipe);
  if (options.tmux && !hasTerminal()) throw new UsageError("--tmux", t`needs a terminal`);
  const folder = workFolder(options.workdir);
  const config = found ?? (await (await import("./first-time.ts")).offerConfig(context, projectOf(folder)));
  const entry = entryNamed(config, name);
  // A misspelt bridge is not worth a new machine.
  readAllowed(options.allow, entry.bridges);

  const place = await readyWorkplace(context, { config, entry, folder, options, isFirst: !found });
  if (profile) holdProfile(profile);
  const release = place.fork && holdFork(place.fork);
  const ending = await runIn(context, place, { entry, recipe, profile }, args, options).finally(release);
  if (place.fork) await (await import("./in-fork.ts")).tellWork(place.fork, entry.name);
  return endAs(ending);
};
