import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { count, type Ending, nearPath, notice, OWN_FAILURE, someOf, takeAll } from "@paddock/cli";
import { isLinkedForSpace, scanFolder, separate, settleShared, watch } from "@paddock/planted";
import type { Policy, Tier } from "@paddock/sandbox";
import { Folder, holdProject, toText, unless } from "@paddock/sys";
import { runAttached } from "./attachments.ts";
import { tellClosedLinks } from "./closed-links.ts";
import { CACHES } from "./home/furnishings.ts";
import { layOutHome } from "./home/layout.ts";
import { prepareWriteBack } from "./home/write-back.ts";
import type { Host } from "./host.ts";
import type { GuardedPlan } from "./in-place/guard-plan.ts";
import { rememberSecrets } from "./in-place/secret-files.ts";
import type { Request } from "./request.ts";
import { tellSetAside } from "./tell-set-aside.ts";

function makeCaches(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  Folder.with(path, (cache) => {
    for (const name of Object.values(CACHES)) if (!cache.stat(name)) unless(["EEXIST"], () => cache.mkdir(name));
  });
}

function applyGuards({ target, secrets, copies, rules }: GuardedPlan["folders"][number], host: Host): void {
  if (secrets.length > 0) rememberSecrets(target.path, secrets, host.state);
  const hidden = rules.filter(({ access }) => access === "hidden").map(({ path }) => nearPath(path));
  if (hidden.length > 0) notice(`closed, unless named by -r: ${someOf(hidden)}`);
  if (copies.size === 0) return;
  const named = [...copies.keys()].filter((path) => !isLinkedForSpace(path)).map(toText);
  const which = named.length > 0 ? `: ${someOf(named)}` : "";
  notice(
    `replacing ${count(copies.size, "hard link")} by copies, so that nothing outside ${target.path} changes${which}`,
  );
  Folder.with(target.path, (root) => {
    for (const [path, stat] of copies) separate(root, path, stat);
  });
}

async function runWatched(
  plan: GuardedPlan,
  policy: Policy,
  request: Request,
  host: Host,
  tier: Tier,
): Promise<Ending> {
  for (const { path } of plan.targets) if (!existsSync(path)) mkdirSync(path, { recursive: true, mode: 0o700 });
  for (const folder of plan.folders) applyGuards(folder, host);
  tellClosedLinks(plan, host);
  holdProject(join(host.state, "projects"), plan.place.source);
  makeCaches(plan.cache);
  const home = layOutHome(plan.place.home, plan.furnishings);
  const options = { ...host, repository: plan.place.repository, unwatched: plan.unwatched };
  const writeBack = prepareWriteBack(home, plan.furnishings, host.state);
  const afterwards: (() => unknown)[] = [() => home.use(writeBack)];
  let ending: Ending;
  try {
    for (const { target, scan } of plan.folders) {
      // A default profile may have been made since the plan was.
      const disarm = watch(
        target,
        target.profileOf && scan.tree.size === 0 ? Folder.with(target.path, scanFolder) : scan,
        options,
      );
      afterwards.push(async () => tellSetAside(await disarm()));
    }
    ending = await runAttached({ place: plan.place, policy, request, host, tier });
  } finally {
    if (!(await takeAll(afterwards))) ending = { code: OWN_FAILURE };
  }
  return ending;
}

/** Runs the plan's command, and leaves nothing armed behind. */
export async function launch(plan: GuardedPlan, request: Request, host: Host, tier: Tier): Promise<Ending> {
  if (plan.refusal) throw plan.refusal;
  const forAgent = plan.agent && (await import("./profiles/ready.ts"));
  const profile = forAgent?.takeProfile(plan, host);
  try {
    if (plan.profile && !tellSetAside(await settleShared(host.state, plan.profile.home))) return { code: OWN_FAILURE };
    const policy = (await forAgent?.readyAgent(plan, request, host)) ?? plan.policy;
    const run = () => runWatched(plan, policy, request, host, tier);
    if (!plan.passing) return await run();
    const { withPrivateFolder } = await import("./home/passing.ts");
    return await withPrivateFolder(dirname(plan.passing), run, basename(plan.passing));
  } finally {
    profile?.close();
  }
}
