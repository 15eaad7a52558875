import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import {
  describeAnswer,
  describeHook,
  type HookAnswer,
  isTrusted,
  joinAnswers,
  parseAnswer,
  readHooks,
  recordTrust,
  runHooks,
} from "@paddock/bridges";
import { allowOperands, columns, notice, print, t, UsageError } from "@paddock/cli";
import { suggestion } from "@paddock/config";
import { statePath } from "@paddock/machines";
import { fullPath } from "../config/locate.ts";
import type { AgentEntry, Config } from "../config/types.ts";
import type { Context } from "../context.ts";
import type { Handler } from "../handler.ts";
import type { hooks as table } from "./commands.ts";
import { expectMountable } from "./loans.ts";
import { workFolder } from "./site.ts";
import { sharedState } from "./unattended.ts";

const hooksIn = ({ path }: Config, programs: Record<string, string>) =>
  readHooks(
    Object.fromEntries(Object.entries(programs).map(([name, typed]) => [name, fullPath(typed, dirname(path))])),
  );

/** A mount keeps its path in the guest, so it must lie apart from both ends of every other. */
const takenIn = ({ mounts }: Config, project: string, env: Record<string, string> = {}) => ({
  variables: Object.keys(env),
  paths: [project, statePath(), ...mounts.flatMap(({ source, target, backup }) => [source, target, backup])],
});

export async function answerOfHooks(
  context: Context,
  { hooks, env, type }: Pick<AgentEntry, "hooks"> & Partial<Pick<AgentEntry, "env" | "type">>,
  launch: { project: string; command: string[]; profile: string | null },
): Promise<HookAnswer> {
  const config = await context.config();
  const answer = await runHooks(
    hooksIn(config, hooks),
    { tool: "vmctl", agent: type ?? null, ...launch },
    takenIn(config, launch.project, env),
    { state: sharedState(), trustWith: "vmctl hooks trust", mayAsk: context.ask.isPossible },
  );
  for (const { path } of answer.mounts) await expectMountable(context, path);
  return answer;
}

async function trust({ ask }: Context, config: Config): Promise<void> {
  const all = [config, ...config.agents].flatMap(({ hooks }) => hooksIn(config, hooks));
  const waiting = [...new Map(all.map((hook) => [hook.path, hook])).values()].filter(
    (hook) => !isTrusted(sharedState(), hook),
  );
  for (const hook of waiting) notice(describeHook(hook));
  if (waiting.length > 0) await ask.insist(t`Approve all of that?`, { initial: false });
  for (const hook of waiting) recordTrust(sharedState(), hook, true);
  notice(waiting.length > 0 ? t`approved, until it changes` : t`nothing waits for approval`);
}

async function tryHook(context: Context, config: Config, typed?: string, agent?: string): Promise<HookAnswer> {
  const owners = [config, ...config.agents].filter(
    (one) => agent === undefined || ("name" in one && one.name === agent),
  );
  const names = [...new Set(owners.flatMap(({ hooks }) => Object.keys(hooks)))];
  if (names.length === 0) throw new UsageError(agent ?? "", t`the config names no hook`);
  const name = typed ?? (await context.ask.pick(t`Which hook?`, names, t`name one of: ${names.join(", ")}`));
  const owner = owners.find(({ hooks }) => Object.hasOwn(hooks, name));
  if (!owner) throw new UsageError(name, t`no such hook`, suggestion(name, names));
  const launch = { project: workFolder(), command: [], profile: null };
  return answerOfHooks(context, { ...owner, hooks: { [name]: owner.hooks[name] as string } }, launch);
}

export const hooks: Handler<typeof table> = async (context, { operands }) => {
  const config = await context.config();
  const words = ["trust", "try", "check"];
  const [word = await context.ask.pick(t`What about the hooks?`, words, t`choose from: ${words.join(", ")}`), first] =
    operands;
  if (!words.includes(word)) throw new UsageError(word, t`is not known here`, suggestion(word, words));
  allowOperands(operands, { trust: 1, check: 2 }[word] ?? 3);
  if (word === "trust") await trust(context, config);
  else if (word === "try") print(columns(describeAnswer(await tryHook(context, config, first, operands[2]))));
  else {
    const file = first ?? (await context.ask.text(t`Which file?`, t`name the file`));
    const answer = parseAnswer(file, readFileSync(file === "-" ? 0 : file));
    print(columns(describeAnswer(joinAnswers([[file, answer]], takenIn(config, workFolder())))));
  }
  return 0;
};
