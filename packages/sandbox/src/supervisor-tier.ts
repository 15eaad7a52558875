import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { Failure } from "@paddock/cli";
import { Folder, removeTree } from "@paddock/sys";
import { canBorrowDescriptors } from "./kernel/borrowing.ts";
import { procLink } from "./kernel/proc.ts";
import { Doorway, HOSTS_LOOPBACK } from "./network/doorway.ts";
import { refuseNetworkStreams } from "./network/streams.ts";
import { dutiesIn } from "./plan/duties.ts";
import { type Grant, grantsOnHost } from "./plan/grants.ts";
import { liveRules, narrowsWritable } from "./plan/live-rules.ts";
import { commonPlan, explainLayers, withFolders } from "./plan/sandbox-plan.ts";
import { outsideStreams, streamGrants } from "./plan/streams.ts";
import type { Policy } from "./policy.ts";
import { decidingRule } from "./rules.ts";
import { runStage } from "./run/run.ts";
import { bareStage } from "./run/stage-commands.ts";
import { claimStage } from "./run/stage-process.ts";
import { LoopbackGuard } from "./supervisor/loopback-guard.ts";
import { supervise } from "./supervisor/supervise.ts";
import type { Tier } from "./tier.ts";

/** What /proc calls the things that live in no folder and belong to whoever holds them. */
const NAMELESS = /^(pipe:|socket:|\/memfd:[^/]* \(deleted\)$)/;

function grantsFor(policy: Policy): Grant[] {
  const rules = liveRules(policy.rules);
  const unheld = rules.find(narrowsWritable);
  if (unheld) {
    const problem = `cannot be kept ${unheld.access === "read" ? "read-only" : "hidden"} without user namespaces`;
    throw new Failure(unheld.path, `${problem}, since it lies in ${unheld.outer?.path}, which is writable`);
  }
  return [...grantsOnHost(rules), ...streamGrants(outsideStreams(policy))];
}

/** /tmp is the host's and stays closed, so the run gets a folder there. */
function withTemporary(policy: Policy, path: string): Policy {
  const env = withFolders(policy, { TMPDIR: path, TMUX_TMPDIR: path, XDG_RUNTIME_DIR: join(path, "run") });
  return { ...policy, env, rules: [...policy.rules, { path, access: "write", reason: "temporary files" }] };
}

/** For hosts without user namespaces: Landlock, and confine itself for the calls that Landlock does not cover. */
export function supervisorTier(abi: number, whyNoNamespaces: string): Tier {
  const dutiesFor = ({ hostPorts }: Policy) =>
    dutiesIn({ abi, sharesHost: true, hasOutsideStream: false, network: !!hostPorts, canBorrowDescriptors });
  return {
    name: "supervisor",
    description: `Landlock ABI ${abi} and a seccomp supervisor (no namespaces: ${whyNoNamespaces})`,
    canHide: false,

    explain: (policy) => explainLayers(abi, dutiesFor(policy), grantsFor(policy)),

    async run(given, wiring = {}) {
      refuseNetworkStreams(given);
      const guard = given.hostPorts && new LoopbackGuard(given.hostPorts);
      const doorway = new Doorway(guard ?? HOSTS_LOOPBACK);
      const temporary = mkdtempSync(join(realpathSync.native(tmpdir()), "confine-"));
      try {
        mkdirSync(join(temporary, "run"), 0o700);
        const policy = withTemporary(given, temporary);
        const duties = dutiesFor(policy);
        const mayChange = (fd: number) => {
          const path = procLink(`self/fd/${fd}`);
          return NAMELESS.test(path) || (path.startsWith("/") && decidingRule(policy, path)?.access === "write");
        };
        return await runStage({
          stage: claimStage(bareStage()),
          hasInit: false,
          plan: () => commonPlan(policy, abi, duties, grantsFor(policy)),
          wire: () => doorway.open(wiring),
          supervise: (listener, members, onError) =>
            supervise(listener, { policy, duties, members, network: { guard }, mayChange }, onError),
        });
      } finally {
        await doorway.close();
        Folder.with(dirname(temporary), (folder) => removeTree(folder, basename(temporary)));
      }
    },
  };
}
