import type { Ending } from "@paddock/cli";
import { runSandboxed } from "@paddock/sandbox";
import type { Attachment, Run } from "./attachment.ts";
import { withBridges } from "./bridges/attachment.ts";
import { withSession } from "./session.ts";

/** What a run needs around it, outermost first. Each is loaded only for a run that uses it. */
async function attachmentsOf(run: Run): Promise<Attachment[]> {
  const attachments: Attachment[] = [withSession];
  if (Object.keys(run.request.hookFiles).length > 0) {
    attachments.push((await import("./prepare-hooks.ts")).withHookFiles);
  }
  attachments.push(withBridges);
  const { net, ports, secrets } = run.request;
  const usesNetwork = net !== "open" || ports.length > 0 || secrets.length > 0;
  // It comes last, and decides only then, because a bridge may lend a credential.
  attachments.push(async (inner, next) =>
    usesNetwork || inner.credentials?.length
      ? (await import("./network/attachment.ts")).withNetwork(inner, next)
      : next(inner),
  );
  return attachments;
}

export async function runAttached(run: Run): Promise<Ending> {
  const start = (await attachmentsOf(run)).reduceRight<(run: Run) => Promise<Ending>>(
    (next, attachment) => (outer: Run) => attachment(outer, next),
    (inner: Run) => runSandboxed(inner.tier, inner.policy, inner),
  );
  return start(run);
}
