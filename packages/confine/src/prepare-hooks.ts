import { createReadStream, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  describeAnswer,
  joinAnswers,
  LARGEST_ANSWER,
  parseAnswer,
  readHooks,
  runHooks,
  withPrivateFolder,
} from "@paddock/bridges";
import { columns, type ExitStatus, print, UsageError } from "@paddock/cli";
import { suggestion } from "@paddock/config";
import { resolveLinks } from "@paddock/sys";
import type { Attachment } from "./attachment.ts";
import { absolute, type Host } from "./host.ts";
import { agentOfRun } from "./profiles/chosen.ts";
import type { Request } from "./request.ts";
import { trustedPaths } from "./trusted-paths.ts";
import type { Workplace } from "./workplace.ts";

function takenBy(request: Request, place: Workplace, host: Host) {
  const granted = [...request.paths.write, ...request.paths.read, ...request.paths.socket];
  return {
    variables: [...request.variables.map((entry) => entry.replace(/=.*/s, "")), ...request.secrets],
    paths: [place.source, place.folder, ...place.own, host.state, host.caches, ...trustedPaths()].concat(
      granted.map((typed) => resolveLinks(absolute(host, typed)).path),
    ),
  };
}

function answerTo(request: Request, place: Workplace, host: Host) {
  const { command, profile = null } = request;
  const launch = {
    tool: "confine",
    project: place.source,
    command,
    agent: agentOfRun(request)?.name ?? null,
    profile,
  } as const;
  const trustWith = `confine --trust${profile ? ` -p ${profile}` : ""}`;
  return runHooks(readHooks(request.hooks), launch, takenBy(request, place, host), {
    ...host,
    trustWith,
    mayAsk: true,
  });
}

/** The request with what its hooks answer. */
export async function prepared(request: Request, place: Workplace, host: Host): Promise<Request> {
  const { env, files, mounts } = await answerTo(request, place, host);
  const paths = (isWritable: boolean) => mounts.filter(({ write }) => write === isWritable).map(({ path }) => path);
  const { write, read, socket } = request.paths;
  return {
    ...request,
    variables: [...request.variables, ...Object.entries(env).map(([name, value]) => `${name}=${value}`)],
    paths: { write: [...write, ...paths(true)], read: [...read, ...paths(false)], socket },
    hookFiles: files,
  };
}

export const withHookFiles: Attachment = (run, next) =>
  withPrivateFolder(join(run.host.state, "private"), (folder) => {
    const env = { ...run.policy.env };
    for (const [name, contents] of Object.entries(run.request.hookFiles)) {
      env[name] = join(folder, name);
      writeFileSync(join(folder, name), contents, { mode: 0o400 });
    }
    const rule = { path: folder, access: "read", reason: "the files of hooks" } as const;
    return next({ ...run, policy: { ...run.policy, env, rules: [...run.policy.rules, rule] } });
  });

export async function tryHook(name: string, request: Request, place: Workplace, host: Host): Promise<ExitStatus> {
  const names = Object.keys(request.hooks);
  if (!names.includes(name)) {
    throw new UsageError(name, "no such hook", names.length > 0 ? suggestion(name, names) : "see `man 5 confine`");
  }
  const hooks = { [name]: request.hooks[name] as string };
  print(columns(describeAnswer(await answerTo({ ...request, hooks }, place, host))));
  return 0;
}

export async function checkAnswer(file: string, request: Request, place: Workplace, host: Host): Promise<ExitStatus> {
  const source = createReadStream(file, { end: LARGEST_ANSWER, ...(file === "-" && { fd: 0 }) });
  const answer = parseAnswer(file, Buffer.concat(await source.toArray()));
  print(columns(describeAnswer(joinAnswers([[file, answer]], takenBy(request, place, host)))));
  return 0;
}
