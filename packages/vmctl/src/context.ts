import { Failure, nearPath, notice, t, UsageError } from "@paddock/cli";
import { maskInTrace, traceWith, type Watcher } from "@paddock/machines";
import { configPathFrom } from "./config/locate.ts";
import type { AgentEntry, Config, Vm } from "./config/types.ts";
import { type Machine, machineOf } from "./machine.ts";
import { type Questions, questions } from "./questions.ts";
import { noticeWatcher } from "./watcher.ts";

/** What every handler is given. */
export interface Context {
  /** Absolute. The file need not exist. */
  configPath: string;
  isDebug: boolean;
  ask: Questions;
  watcher: Watcher;
  /** Read once. Fails where there is none. */
  config(): Promise<Config>;
  configIfAny(): Promise<Config | undefined>;
  /** Has the next call read the file again. */
  forgetConfig(): void;
  /** The VM of this name. Without a name: the only one, or the one that the user picks. */
  vm(name?: string): Promise<Vm>;
  /** The same, with its driver. */
  machine(name?: string): Promise<Machine>;
  /** The same for `[VM | --all]`. */
  machines(name: string | undefined, isAll: boolean): Promise<Machine[]>;
}

interface GlobalOptions {
  config: string | undefined;
  yes: boolean;
  "non-interactive": boolean;
  debug: boolean;
}

async function chooseVm({ path, vms }: Config, name: string | undefined, ask: Questions): Promise<Vm> {
  if (vms.length === 0) throw new Failure(nearPath(path), t`the config has no VM`, t`add one under vms`);
  const names = vms.map((vm) => vm.name);
  const chosen = name ?? (await ask.pick(t`Which VM?`, names, t`name one of: ${names.join(", ")}`));
  const vm = vms.find((one) => one.name === chosen);
  if (vm) return vm;
  const { suggestVm } = await import("./comfort/unknown-word.ts");
  throw new Failure(chosen, t`the config has no VM of this name`, suggestVm(chosen, names));
}

/** The trace knows `--key=VALUE` by its shape, but not `--key VALUE`. */
const secretsOf = ({ env, defaultArgs }: AgentEntry): string[] => [
  ...Object.values(env),
  ...defaultArgs.filter((_, at) => /^-[\w-]*(key|token|secret|passw|auth)[\w-]*$/i.test(defaultArgs[at - 1] ?? "")),
];

export function contextFor(options: GlobalOptions): Context {
  const configPath = configPathFrom(options.config);
  if (options.debug) traceWith(notice);
  let loading: Promise<Config | undefined> | undefined;

  async function load(): Promise<Config | undefined> {
    const config = await (await import("./config/load.ts")).loadConfig(configPath);
    if (options.debug) maskInTrace(...(config?.agents ?? []).flatMap(secretsOf));
    return config;
  }
  const context: Context = {
    configPath,
    isDebug: options.debug,
    ask: questions(options.yes, options["non-interactive"]),
    watcher: noticeWatcher(),
    configIfAny: () => (loading ??= load()),
    forgetConfig() {
      loading = undefined;
    },
    async config() {
      const config = await context.configIfAny();
      if (config) return config;
      const nextStep = t`make one with \`vmctl init\`, or start at once with \`vmctl run AGENT\``;
      throw new Failure(nearPath(configPath), t`there is no config`, nextStep);
    },
    vm: async (name) => chooseVm(await context.config(), name, context.ask),
    machine: async (name) => machineOf(await context.config(), await context.vm(name)),
    async machines(name, isAll) {
      if (!isAll) return [await context.machine(name)];
      if (name !== undefined) throw new UsageError("--all", t`does not go with ${name}`);
      const config = await context.config();
      return Promise.all(config.vms.map((vm) => machineOf(config, vm)));
    },
  };
  return context;
}
