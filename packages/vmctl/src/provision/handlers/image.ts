import { allowOperands, print, printable, t, UsageError } from "@paddock/cli";
import { driverNamed } from "@paddock/machines";
import type { Handler } from "../../handler.ts";
import { forEach } from "../../life/each.ts";
import { prepareHost } from "../../life/prepare.ts";
import type { image as table } from "../commands.ts";
import { type DriverFinder, rollBackImage, updateImage } from "../image-update.ts";
import { trustKey } from "../images.ts";
import { type Target, targetOf } from "../target.ts";
import { downloadProxies } from "./proxy-option.ts";

const say = (line: string): void => print(`${printable(line)}\n`);

/** The targets, with those together that would build the same image. */
function grouped(targets: readonly Target[]): [Target, ...Target[]][] {
  const groups = new Map<string, [Target, ...Target[]]>();
  for (const target of targets) {
    const { driver, spec, install, agents } = target;
    const key = JSON.stringify([driver.name, spec.image, spec.disk, trustKey(spec), install, agents.toSorted()]);
    if (!groups.get(key)?.push(target)) groups.set(key, [target]);
  }
  return [...groups.values()];
}

export const image: Handler<typeof table> = async (context, { operands, options }) => {
  allowOperands(operands, 2);
  const instead = t`say update or rollback`;
  const [word = await context.ask.pick(t`What is to be done with the image?`, ["update", "rollback"], instead), name] =
    operands;
  if (word !== "update" && word !== "rollback") throw new UsageError(word, t`is not known here`, instead);
  const config = await context.config();
  const machines = await context.machines(name, options.all);
  const find: DriverFinder = (driver) => driverNamed(driver, { keysFolder: config.global.sshKeysFolder });

  if (word === "rollback") {
    return forEach(machines, async ({ vm }) => {
      const { image, built } = await rollBackImage(vm.name, find);
      say(t`${vm.name}: new machines start from ${image} again, built ${built}`);
    });
  }
  const targets = await Promise.all(
    machines.map(async (machine) =>
      targetOf(config, machine, context.watcher, await downloadProxies(machine.vm, {}, options.proxychains)),
    ),
  );
  return forEach(grouped(targets), async (group) => {
    const vms = group.map(({ spec }) => spec.name);
    await prepareHost(context, [group[0].driver]);
    for (const { vm, image, isNew } of await updateImage(group[0], config.path, vms, find)) {
      say(isNew ? t`${vm}: new machines start from ${image.image}` : t`${vm}: the image is up to date`);
    }
  });
};
