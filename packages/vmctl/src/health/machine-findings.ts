import { existsSync } from "node:fs";
import { shellWord, t, toFailure } from "@paddock/cli";
import type { Finding, Share, State } from "@paddock/machines";
import type { Mount } from "../config/types.ts";
import type { Context } from "../context.ts";
import { askGuest } from "../life/guest-look.ts";
import { looksEmpty } from "../life/mount-health.ts";
import { netInForce } from "../life/net-in-force.ts";
import { resourceDifferences } from "../life/resources.ts";
import { bringUp } from "../life/running.ts";
import { ensureMounted, mountsOf, shareOf, standingOf } from "../life/shares.ts";
import { strangerFailure } from "../life/stopping.ts";
import type { Machine } from "../machine.ts";

export function findingOf(error: unknown, cure = t`see what fails with --debug`): Finding {
  const { message, nextStep } = toFailure(error);
  return { problem: message, cure: nextStep ?? cure };
}

async function shareFinding(context: Context, machine: Machine, share: Share): Promise<Finding | undefined> {
  const { source, target } = share;
  const { name } = machine.vm;
  const mounts = await mountsOf(context, machine);
  const standing = standingOf(share, mounts);
  const unmount = `vmctl umount --vm ${name} ${shellWord(source)}`;
  if (!existsSync(source)) {
    return {
      problem: t`${name}: the mounted folder ${source} is gone`,
      cure: t`take it out with \`${unmount}\``,
      repair: () => machine.driver.unmount(machine.vm.name, share.target),
    };
  }
  if (standing === "unlisted") {
    return {
      problem: t`${name}: ${source} is mounted, and is not in the config`,
      cure: t`unless an agent works in it, take it out with \`${unmount}\``,
    };
  }
  const cure = t`unmount it and mount it again`;
  if (standing === "changed") {
    const mount = mounts.find((one) => one.source === source) as Mount;
    const repair = async () => void (await ensureMounted(context, machine, mount));
    return { problem: t`${name}: ${source} is not mounted as the config has it`, cure, repair };
  }
  if (!(await looksEmpty(machine, share))) return undefined;
  return {
    problem: t`${name}: ${source} is mounted, but the guest sees nothing in ${target}`,
    cure: t`unmount it and mount it again; if that does not help, run \`vmctl restart ${name}\``,
    async repair() {
      await machine.driver.unmount(machine.vm.name, share.target);
      await machine.driver.mount(machine.vm.name, shareOf(share));
    },
  };
}

export async function machineFindings(context: Context, machine: Machine, state: State): Promise<Finding[]> {
  const { vm, spec } = machine;
  if (!state.isOurs) return [findingOf(strangerFailure(machine))];
  if (state.status === "unfinished") {
    const repair = async () => void (await bringUp(context, machine));
    const cure = t`make it anew with \`vmctl create ${vm.name}\``;
    return [{ problem: t`${vm.name}: the machine was not finished`, cure, repair }];
  }
  // Whatever is amiss with a stopped machine's shares and sizes, its next start puts right.
  if (state.status !== "running") return [];

  const cure = t`apply the config with \`vmctl restart ${vm.name}\``;
  const waiting = resourceDifferences(state.resources, spec);
  if (netInForce(spec) !== "same") waiting.push(t`its net has changed`);
  const findings: Finding[] = waiting.map((difference) => ({ problem: `${vm.name}: ${difference}`, cure }));
  try {
    await askGuest(machine, ["true"]);
    const ofShares = await Promise.all(state.shares.map((share) => shareFinding(context, machine, share)));
    return [...findings, ...ofShares.flatMap((finding) => finding ?? [])];
  } catch (error) {
    const problem = t`${vm.name}: the guest does not answer: ${toFailure(error).problem}`;
    return [...findings, { problem, cure: t`run \`vmctl restart ${vm.name}\`` }];
  }
}
