import { columns, type ExitStatus, print, printable } from "@paddock/cli";
import { readSmallFile, realPath } from "@paddock/gitdir";
import type { Tier } from "@paddock/sandbox";
import { findProgram } from "@paddock/sys";

import { checkOwnBridges } from "../bridges/doctor.ts";
import { apparmorAdvice } from "./apparmor.ts";
import { tryPromises } from "./trial.ts";

const RESTRICTION = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

function adviceFor(tier: Tier): string | undefined {
  if (tier.name !== "supervisor" || readSmallFile(RESTRICTION, 16)?.toString().trim() !== "1") return undefined;
  const bwrap = findProgram("bwrap");
  return apparmorAdvice(bwrap && realPath(bwrap));
}

export async function examine(tier: Tier) {
  return { promises: await tryPromises(), bridges: await checkOwnBridges(), advice: adviceFor(tier) };
}

export async function doctor(tier: Tier): Promise<ExitStatus> {
  print(`tier: ${tier.name} (${printable(tier.description)})\n\n`);
  const { promises, bridges, advice } = await examine(tier);
  print(columns(promises.map(({ verdict, promise, claim }) => [verdict, `promise ${promise}`, claim])));
  print(`\n${columns(bridges.map(({ verdict, name, detail }) => [verdict, `bridge ${name}`, detail]))}`);
  if (advice) print(advice);
  return [...promises, ...bridges].some(({ verdict }) => verdict === "FAILED") ? 1 : 0;
}
