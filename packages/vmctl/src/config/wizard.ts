import { existsSync } from "node:fs";
import { allAgents, loadAgents } from "@paddock/agents";
import { makeSshKeys } from "@paddock/bridges";
import { allowOperands, Failure, nearPath, notice, t, toFailure } from "@paddock/cli";
import { defaultDriver, NAME, nameRule, withLock } from "@paddock/machines";
import { stringify } from "yaml";
import type { Handler } from "../handler.ts";
import { typedFolder } from "../life/choose-mount.ts";
import { hasSource } from "../life/shares.ts";
import { listBundles } from "../provision/bundles.ts";
import type { Questions } from "../questions.ts";
import type * as tables from "./commands.ts";
import { saveConfig } from "./edit.ts";
import { configText, defaultSettings, FIRST_VM } from "./first-config.ts";
import { parseConfig } from "./parse.ts";

type Settings = Record<string, unknown>;

/** Asks, and has the config's own rules judge each answer as it is typed. */
function interview(ask: Questions, path: string) {
  const instead = t`take the defaults with -y, or start from \`vmctl config example\``;
  function problemWith(settings: Settings): string | undefined {
    try {
      parseConfig(stringify(settings), path).mounts.forEach(hasSource);
      return undefined;
    } catch (error) {
      const { problem, nextStep } = toFailure(error);
      return [problem, nextStep].filter(Boolean).join("; ");
    }
  }
  const text = (question: string, fallback: string, into: (answer: string) => Settings) =>
    ask.text(question, instead, { fallback, check: (answer) => problemWith(into(answer)) });
  const more = (question: string) => ask.confirm(question, { initial: false, instead });

  async function vm(taken: string[]): Promise<[string, Settings]> {
    const name = await ask.text(t`The VM's name`, instead, {
      fallback: taken.length > 0 ? `${FIRST_VM.name}-${taken.length + 1}` : FIRST_VM.name,
      check: (answer) => (taken.includes(answer) ? t`that name is taken` : NAME.test(answer) ? undefined : nameRule()),
    });
    const drivers = [
      { value: "qemu", hint: t`a virtual machine, with no daemon and no root` },
      { value: "multipass", hint: t`a virtual machine of Multipass` },
      { value: "podman", hint: t`a container: quick, but it shares the kernel` },
    ].sort((a, b) => Number(b.value === defaultDriver()) - Number(a.value === defaultDriver()));
    const driver = await ask.pick(t`What runs it?`, drivers, instead);
    const setting = (question: string, key: "cpu" | "ram" | "disk") =>
      text(question, String(FIRST_VM[key]), (answer) => ({ vms: { [name]: { [key]: answer } } }));
    const cpu = Number(await setting(t`Processors`, "cpu"));
    const [ram, disk] = [await setting(t`Memory`, "ram"), await setting(t`Disk`, "disk")];
    const bundles = listBundles().map(({ name, about }) => ({ value: name, hint: about }));
    const install = await ask.pickMany(t`Which tools does it need? Space chooses, Enter goes on.`, bundles, instead);
    return [name, { driver, cpu, ram, disk, ...(install.length > 0 && { install }) }];
  }

  async function vms(): Promise<Record<string, Settings>> {
    const made: [string, Settings][] = [];
    do made.push(await vm(made.map(([name]) => name)));
    while (await more(t`Another VM?`));
    return Object.fromEntries(made);
  }

  async function mounts(vms: Settings): Promise<Settings[]> {
    const made: Settings[] = [];
    while (
      await more(made.length > 0 ? t`Another folder?` : t`Add a project's folder? \`vmctl run\` can do it later.`)
    ) {
      const vm = await ask.pick(t`Which VM?`, Object.keys(vms), instead);
      const entry = (typed: string) => ({ source: typedFolder(typed), vm, backup_clean_method: "thin" });
      const typed = await text(t`Which folder?`, "", (answer) => ({ vms, mounts: [...made, entry(answer)] }));
      if (typed) made.push(entry(typed));
    }
    return made;
  }

  async function agents(): Promise<Settings> {
    const known = allAgents().map(({ name }) => name);
    const chosen = await ask.pickMany(t`Which agents shall \`vmctl up\` install?`, known, instead);
    return Object.fromEntries(chosen.map((type) => [type, { type }]));
  }

  async function gitKeys(): Promise<Settings> {
    if (!(await more(t`Make ssh keys with which agents can push and sign, without seeing them?`))) return {};
    const { settings, login, signing } = await makeSshKeys();
    notice(t`give your forge this key for logging in:`, login);
    notice(t`and this one for signing:`, signing);
    return { allow: ["ssh"], bridges: { ssh: settings } };
  }
  return { vms, mounts, agents, gitKeys };
}

async function askAll(ask: Questions, path: string): Promise<Settings> {
  const about = interview(ask, path);
  const vms = await about.vms();
  return { vms, mounts: await about.mounts(vms), agents: await about.agents(), ...(await about.gitKeys()) };
}

export const init: Handler<typeof tables.init> = async ({ ask, configPath }, { operands, options }) => {
  allowOperands(operands, 0);
  function expectRoom(): void {
    if (options.overwrite || !existsSync(configPath)) return;
    throw new Failure(nearPath(configPath), t`there is a config already`, t`replace it with --overwrite`);
  }
  expectRoom();
  await loadAgents();
  const text = configText(ask.isAgreed ? defaultSettings() : await askAll(ask, configPath));
  parseConfig(text, configPath);
  const copy = await withLock("config", async () => {
    expectRoom();
    return saveConfig(configPath, text);
  });
  const kept = copy ? [t`the one before is ${nearPath(copy)}`] : [];
  notice(t`wrote ${nearPath(configPath)}`, ...kept, t`next: \`vmctl up\`, or \`vmctl run AGENT\` in a project`);
  return 0;
};
