import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { type Ending, Failure } from "@paddock/cli";
import { resolveLinks, systemError } from "@paddock/sys";
import { canBorrowDescriptors } from "./kernel/borrowing.ts";
import { pinExact } from "./kernel/pin-exact.ts";
import { procText } from "./kernel/proc.ts";
import { close } from "./kernel/syscall.ts";
import { type Bwrap, canOwnNetwork, forgetProbe } from "./namespace-probe.ts";
import { Doorway, HOSTS_LOOPBACK } from "./network/doorway.ts";
import { leadOut, ownLoopback } from "./network/own-loopback.ts";
import { refuseNetworkStreams } from "./network/streams.ts";
import { dutiesIn } from "./plan/duties.ts";
import { DEVICES, grantsInMounts } from "./plan/grants.ts";
import { liveRules } from "./plan/live-rules.ts";
import { treeFor } from "./plan/mounts.ts";
import { commonPlan, explainLayers, withFolders } from "./plan/sandbox-plan.ts";
import { identityOf, outsideStreams, streamGrants, terminalOfOutput } from "./plan/streams.ts";
import type { Policy, Rule } from "./policy.ts";
import { decidingRule } from "./rules.ts";
import { runStage } from "./run/run.ts";
import { stageBeforeMounts, stageInMounts } from "./run/stage-commands.ts";
import { claimStage } from "./run/stage-process.ts";
import { SOCK_DIAG } from "./supervisor/listening-sockets.ts";
import { LoopbackGuard } from "./supervisor/loopback-guard.ts";
import type { Network } from "./supervisor/sockets.ts";
import { supervise } from "./supervisor/supervise.ts";
import type { Tier } from "./tier.ts";
import type { Wiring } from "./wiring.ts";

/** Where the stage starts inside the mounts, Node and its libraries have to be there whatever the policy opens. */
function rulesForNode(policy: Policy): Rule[] {
  const libraries = procText("self/maps").match(/\/.*\.so(\.\d+)*$/gm) ?? [];
  return [...new Set([process.execPath, ...libraries.map((path) => dirname(path))])]
    .filter((path) => (decidingRule(policy, path)?.access ?? "hidden") === "hidden")
    .map((path) => ({ path, access: "read", reason: "Node, which sets up the sandbox" }));
}

function prepare(bwrap: Bwrap, abi: number, policy: Policy, pin?: (path: string) => number) {
  const uid = process.geteuid?.();
  const isRoot = uid === 0;
  const rules = liveRules(bwrap.letsStageMount ? policy.rules : [...policy.rules, ...rulesForNode(policy)]);
  const runtimeFolder = `/run/user/${uid}`;
  const privateFolders = ["/tmp", "/var/tmp", runtimeFolder].filter((path) => {
    const rule = decidingRule({ rules }, path);
    return !rule || (rule.path !== path && resolveLinks(path).path === path && existsSync(path));
  });
  const hasOwnNetwork = !!policy.hostPorts && canOwnNetwork(bwrap, abi);
  const tree = treeFor({ rules, links: policy.links, privateFolders, isRoot });
  const argv = bwrap.letsStageMount
    ? stageBeforeMounts(bwrap.path, hasOwnNetwork)
    : stageInMounts(bwrap.path, hasOwnNetwork, tree, pin);
  const streams = outsideStreams(policy);
  const hasOutsideStream = streams.some(({ kind }) => kind === "file");
  const network = !!policy.hostPorts && !hasOwnNetwork;
  const duties = dutiesIn({ abi, sharesHost: false, hasOutsideStream, network, canBorrowDescriptors });
  const grants = [...grantsInMounts(rules, [...privateFolders, "/dev", "/proc"]), ...streamGrants(streams)];
  const env = withFolders(policy, { TMPDIR: "/tmp", XDG_RUNTIME_DIR: runtimeFolder });
  const root = bwrap.letsStageMount ? { ...tree, terminal: terminalOfOutput(streams) } : undefined;
  return { argv, root, duties, grants, streams, env, isRoot, hasOwnNetwork };
}

async function runInNamespaces(bwrap: Bwrap, abi: number, policy: Policy, wiring: Wiring): Promise<Ending> {
  refuseNetworkStreams(policy);
  let doorway: Doorway | undefined;
  const pinned: number[] = [];
  function pin(path: string): number {
    const fd = pinExact(path);
    if (fd < 0) throw systemError("open", path, -fd);
    pinned.push(fd);
    return fd;
  }
  try {
    const { argv, root, duties, grants, streams, env, isRoot, hasOwnNetwork } = prepare(bwrap, abi, policy, pin);
    const network: Network = duties.network ? { guard: new LoopbackGuard(policy.hostPorts ?? []) } : {};
    // Read-only mounts guard every file but the standard streams, which were opened on the host's own.
    const mayChange = (fd: number) => !streams.some(({ identity }) => identity === identityOf(fd));
    return await runStage({
      stage: claimStage(argv, pinned),
      hasInit: true,
      plan: () => ({
        ...commonPlan({ ...policy, env }, abi, duties, grants),
        root,
        sealedDevices: isRoot ? DEVICES : [],
        reopened: streams.filter(({ kind }) => kind === "common device"),
      }),
      async wire(makeSocket) {
        doorway = new Doorway(hasOwnNetwork ? ownLoopback(makeSocket) : (network.guard ?? HOSTS_LOOPBACK));
        if (hasOwnNetwork) await leadOut(doorway, makeSocket, policy, wiring);
        if (hasOwnNetwork && duties.sockets) network.netlink = await makeSocket(SOCK_DIAG);
        pinned.push(network.netlink ?? -1);
        await doorway.open(wiring);
      },
      supervise: (listener, members, onError) =>
        supervise(listener, { policy, duties, members, network, mayChange }, onError),
    });
  } catch (error) {
    if (!(error instanceof Failure && error.status)) forgetProbe();
    throw error;
  } finally {
    await doorway?.close();
    pinned.forEach(close);
  }
}

/** The command gets a root that holds only the open paths. Inside, Landlock and seccomp close what mounts cannot. */
export const namespaceTier = (bwrap: Bwrap, abi: number): Tier => ({
  name: "namespaces",
  description: `bubblewrap, Landlock ABI ${abi} and seccomp`,
  canHide: true,

  explain(policy) {
    const { argv, root, duties, grants } = prepare(bwrap, abi, policy);
    return { bwrap: argv, ...(root && { root }), ...explainLayers(abi, duties, grants) };
  },

  run: (policy, wiring = {}) => runInNamespaces(bwrap, abi, policy, wiring),
});
