import { Failure, t } from "@paddock/cli";
import type { Agent, Json, Switch } from "./agent.ts";
import { mergeSettings, parseObject } from "./json.ts";

export interface StartOptions {
  isYolo?: boolean | undefined;
  /** Added to the agent's instructions, if it has an option for that. */
  instructions?: string | undefined;
  /** More to tell it, such as `guardSwitch` gives. */
  switches?: readonly Switch[];
  /** Where `files` will be, as the agent sees it. It should not be able to write there. */
  folder: string;
  /** The variables that it gets anyway, one of which may hold settings. */
  env?: NodeJS.ProcessEnv;
}

/** How to start an agent in a sandbox or a virtual machine. */
export interface Start {
  command: string[];
  env: Record<string, string>;
  /** To be put in the folder, by name. Most agents need none. */
  files: Record<string, string>;
}

const optionsIn = (args: readonly string[]) => (args.includes("--") ? args.slice(0, args.indexOf("--")) : args);

/** Where the last value of an option that starts with `prefix` is, and how far into that word it begins. */
function findValue(args: readonly string[], option: string, prefix = ""): [at: number, from: number] | undefined {
  const words = optionsIn(args);
  const at = words.findLastIndex(
    (word, at) => (words[at - 1] === option && word.startsWith(prefix)) || word.startsWith(`${option}=${prefix}`),
  );
  return at < 0 ? undefined : [at, words[at - 1] === option ? 0 : option.length + 1];
}

function isGiven({ args = [], unless = [] }: Switch, given: readonly string[]): boolean {
  const options = args.length === 1 ? [...args, ...unless] : unless;
  return optionsIn(given).some((word) => options.includes(word.split("=")[0] ?? ""));
}

/** The text goes after any that the user adds the same way. */
function withInstructions({ instructions }: Agent, args: string[], text: string | undefined): string[] {
  if (!instructions || !text) return args;
  const { option, prefix = "" } = instructions;
  // An agent refuses to be given both a text and a file of it.
  if (optionsIn(args).some((word) => word.startsWith(`${option}-file`))) return args;
  const [at] = findValue(args, option, prefix) ?? [];
  if (at === undefined) return [option, prefix + text, ...args];
  // After a prefix comes a value in the agent's own syntax, to which nothing can be added.
  return prefix ? args : args.with(at, `${args[at]}\n\n${text}`);
}

/** An agent heeds only one such option, so the user's own settings there go under ours. */
function withOverlay(option: string, args: string[], settings: Json, isNeeded: boolean): string[] {
  const [at, from] = findValue(args, option) ?? [];
  if (at === undefined) return [option, JSON.stringify(settings), ...args];
  const word = args[at] ?? "";
  const theirs = parseObject(Buffer.from(word.slice(from)));
  if (theirs) return args.with(at, word.slice(0, from) + JSON.stringify(mergeSettings(theirs, settings)));
  // A file may hold keys, which do not belong in a command line.
  if (!isNeeded) return args;
  throw new Failure(
    option,
    t`names a file, to which the guard cannot be added`,
    t`give the JSON itself, or use --no-guard`,
  );
}

/** The variables that turn off an agent's daemon, sandbox, updates and telemetry, however it is started. */
export const quietVariables = ({ off }: Agent): Record<string, string> =>
  Object.assign({}, ...Object.values(off).map(({ env }) => env));

/** The user's command line, with the agent's daemon, sandbox, updates and telemetry off. No option is doubled. */
export function startOf(agent: Agent, command: readonly string[], options: StartOptions): Start {
  const { subcommands, overlay } = agent;
  const switches = [...Object.values(agent.off), ...(options.isYolo ? [agent.yolo] : []), ...(options.switches ?? [])];
  const env: Start["env"] = Object.assign({}, ...switches.map((one) => one.env));
  const settings = switches.reduce<Json>((all, one) => mergeSettings(all, one.settings ?? {}), {});
  const hasSettings = Object.keys(settings).length > 0;
  const files: Start["files"] = Object.assign({}, ...switches.map((one) => one.files));
  if (hasSettings && overlay?.variable) {
    if (overlay.isFile) files["settings.json"] = JSON.stringify(settings);
    const theirs = parseObject(Buffer.from(options.env?.[overlay.variable] ?? "")) ?? {};
    env[overlay.variable] = overlay.isFile
      ? `${options.folder}/settings.json`
      : JSON.stringify(mergeSettings(theirs, settings));
  }
  if (subcommands?.others?.includes(command[1] ?? "")) return { command: [...command], env, files };

  const head = command.slice(0, subcommands?.sessions?.includes(command[1] ?? "") ? 2 : 1);
  const given = command.slice(head.length);
  let args = withInstructions(agent, given, options.instructions);
  const isNeeded = options.switches?.some((one) => one.settings) ?? false;
  if (hasSettings && overlay?.option) args = withOverlay(overlay.option, args, settings, isNeeded);
  const added = switches.flatMap((one) => (isGiven(one, given) ? [] : (one.args ?? [])));
  return { command: [...head, ...added, ...args], env, files };
}
