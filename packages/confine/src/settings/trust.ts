import { describeHook, isTrusted, readHooks, recordTrust, type Trustable } from "@paddock/bridges";
import { agrees, canAsk, type ExitStatus, Failure, nearPath, notice, UsageError } from "@paddock/cli";
import type { Host } from "../host.ts";
import type { Configs } from "./configure.ts";
import { readProjectFile } from "./project.ts";

/** `--trust`: shows what waits for approval, and approves it. */
export async function trust({ users, project }: Configs, host: Host, isForced: boolean): Promise<ExitStatus> {
  const file = project && readProjectFile(project.path, project.root, users, host);
  const hooks = readHooks(Object.assign({}, ...[...users, file?.layer].map((layer) => layer?.hooks)));
  const isWaiting = (thing: Trustable) => !isTrusted(host.state, thing);
  const waiting: Trustable[] = hooks.filter(isWaiting);
  if (file && file.wishes.length > 0 && isWaiting(file)) {
    notice(`${nearPath(file.path)} asks for:`, ...file.wishes);
    waiting.push(file);
  }
  for (const hook of hooks.filter(isWaiting)) notice(describeHook(hook));
  if (waiting.length > 0 && !isForced) {
    if (!canAsk()) throw new UsageError("--trust", "has no terminal to ask on", "approve all of that with --force");
    if (!(await agrees("Approve all of that?"))) throw new Failure("", "nothing was approved");
  }
  for (const thing of waiting) recordTrust(host.state, thing, true);
  notice(waiting.length > 0 ? "approved, until it changes" : "nothing waits for approval");
  return 0;
}
