import { existsSync } from "node:fs";
import { allowOperands, Failure, nearPath, notice, print, printable, report, t, tell, UsageError } from "@paddock/cli";
import { checkPlace, loopNotices, repeatSnapshots, roundNotices, unsavedIn } from "@paddock/store";
import { unless } from "@paddock/sys";
import type { Mount } from "../config/types.ts";
import type { Handler } from "../handler.ts";
import { chooseMounts } from "../life/choose-mount.ts";
import type { backup as table } from "./commands.ts";
import { intervalOf, placeOf, settingsOf, takeNow } from "./snapshots.ts";

// Backups matter more than whoever was reading their paths.
const show = (path: string) => unless(["EPIPE", "EIO", "ENOSPC"], () => print(`${printable(path)}\n`));

async function once(mount: Mount): Promise<boolean> {
  try {
    const taken = await takeNow(mount);
    tell(roundNotices(placeOf(mount), taken));
    show(taken.path);
    return unsavedIn(taken).length === 0;
  } catch (error) {
    return !report(error);
  }
}

async function loop(mount: Mount, skipFirst: boolean, signal: AbortSignal): Promise<void> {
  const newsOf = loopNotices(placeOf(mount));
  await repeatSnapshots(placeOf(mount), settingsOf(mount), {
    every: intervalOf(mount),
    skipFirst,
    signal,
    onRound(outcome) {
      for (const [line, ...more] of newsOf(outcome)) notice(`${nearPath(mount.source)}: ${line}`, ...more);
      if (!(outcome instanceof Failure) && outcome.isNew) show(outcome.path);
    },
  });
}

export const backup: Handler<typeof table> = async (context, { options, operands }) => {
  allowOperands(operands, 1);
  if (options.once && options["skip-first"]) throw new UsageError("--once", t`does not go with ${"--skip-first"}`);
  const chosen = await chooseMounts(context, { path: operands[0], isAll: options.all });
  const isThere = ({ source, isOptional, isCreated }: Mount) => existsSync(source) || !(isOptional || isCreated);
  // One folder may be mounted in several VMs.
  const mounts = [...new Map(chosen.filter(isThere).map((mount) => [mount.backup, mount])).values()];
  if (mounts.length === 0) throw new Failure("", t`there is no mount to back up`, t`add one with \`vmctl addmount\``);
  if (options.once) {
    let isWhole = true;
    for (const mount of mounts) isWhole = (await once(mount)) && isWhole;
    return isWhole ? 0 : 1;
  }
  if (!options.all) for (const mount of mounts) await checkPlace(placeOf(mount));
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());
  await Promise.all(mounts.map((mount) => loop(mount, options["skip-first"], stop.signal)));
  return 0;
};
