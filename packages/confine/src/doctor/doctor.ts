import { columns, type ExitStatus, print, printable } from "@paddock/cli";
import { readSmallFile, realPath } from "@paddock/gitdir";
import type { Tier } from "@paddock/sandbox";

import { checkOwnBridges } from "../bridges/doctor.ts";
import { findOnPath } from "../toolchains/find.ts";
import { apparmorAdvice } from "./apparmor.ts";
import { tryPromises } from "./trial.ts";

const RESTRICTION = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

export async function doctor(tier: Tier): Promise<ExitStatus> {
  print(`tier: ${tier.name} (${printable(tier.description)})\n\n`);
  const outcomes = await tryPromises();
  print(columns(outcomes.map(({ verdict, promise, claim }) => [verdict, `promise ${promise}`, claim])));
  const bridges = await checkOwnBridges();
  print(`\n${columns(bridges.map(({ verdict, name, detail }) => [verdict, `bridge ${name}`, detail]))}`);
  if (tier.name === "supervisor" && readSmallFile(RESTRICTION, 16)?.toString().trim() === "1") {
    const bwrap = findOnPath("bwrap", process.env.PATH);
    print(apparmorAdvice(bwrap && realPath(bwrap)));
  }
  return [...outcomes, ...bridges].some(({ verdict }) => verdict === "FAILED") ? 1 : 0;
}
