import { rightsOf } from "landlock-ffi";
import { compileFilter } from "../kernel/bpf.ts";
import type { Policy } from "../policy.ts";
import type { StagePlan } from "../stage/protocol.ts";
import { type Duties, needsSupervisor } from "./duties.ts";
import { filterFor } from "./filter.ts";
import type { Grant } from "./grants.ts";

/** The part of the stage's plan that both Linux tiers make in the same way. */
export function commonPlan({ command, cwd, env }: Policy, abi: number, duties: Duties, grants: Grant[]): StagePlan {
  const { files, scopes } = rightsOf(abi);
  return {
    command,
    cwd,
    env,
    sealedDevices: [],
    reopened: [],
    landlock: { files, scopes, grants },
    filter: compileFilter(filterFor(duties)).toString("base64"),
    isSupervised: needsSupervisor(duties),
  };
}

/** Landlock's and seccomp's share of `--explain`. */
export function explainLayers(abi: number, duties: Duties, grants: Grant[]): Record<string, unknown> {
  const { files, scopes } = rightsOf(abi);
  const clauses = filterFor(duties);
  const calls = (isWanted: (clause: (typeof clauses)[number]) => boolean) => [
    ...new Set(clauses.filter(isWanted).flatMap((clause) => clause.calls)),
  ];
  const isRefusal = (verdict: string) => verdict.startsWith("E");
  return {
    landlock: { abi, denied: files, scopes, allowed: grants },
    seccomp: {
      refused: calls(({ verdict, when }) => isRefusal(verdict) && !when).filter((name) => name !== "ioctl"),
      refusedByArgument: calls(({ verdict, when }) => isRefusal(verdict) && !!when),
      supervised: calls(({ verdict }) => verdict === "ask"),
    },
  };
}

/** The command's environment, with the folders that a tier supplies. */
export function withFolders(policy: Policy, folders: Record<string, string>): Record<string, string> {
  // Root's tar restores owners, and fails where it may not.
  const forRoot = process.geteuid?.() === 0 ? { TAR_OPTIONS: "--no-same-owner" } : undefined;
  return { ...forRoot, ...policy.env, ...folders };
}
