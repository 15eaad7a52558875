import { closeSync, mkdirSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { agrees, canAsk, Failure, nearPath, runBounded, t } from "@paddock/cli";
import { type HookAnswer, joinAnswers, LARGEST_ANSWER, parseAnswer, type Taken } from "./answer.ts";
import { withPrivateFolder } from "./private-folder.ts";
import { isTrusted, recordTrust, sha256Of, type Trustable } from "./trust.ts";

const SECONDS = 30;
const LARGEST_PROGRAM = 256 * 1024 * 1024;

/** A hook's program, as it was at one moment. */
export interface Hook extends Trustable {
  name: string;
  bytes: Buffer;
}

/** What a hook reads. */
export interface Launch {
  tool: "confine" | "vmctl";
  project: string;
  command: readonly string[];
  agent: string | null;
  profile: string | null;
}

export interface HookHost {
  /** A folder that no sandbox can write. */
  state: string;
  /** The command line that approves hooks without a question. */
  trustWith: string;
  mayAsk: boolean;
}

const subjectOf = (name: string) => t`hook ${name}`;

/** `programs` holds absolute paths. */
export const readHooks = (programs: Readonly<Record<string, string>>): Hook[] =>
  Object.entries(programs).map(([name, path]) => {
    const stat = statSync(path, { throwIfNoEntry: false });
    const fail = (problem: string, nextStep?: string) => new Failure(subjectOf(name), problem, nextStep);
    if (!stat?.isFile()) throw fail(t`${path} is not a file`, t`name one program, without arguments`);
    if (stat.size > LARGEST_PROGRAM) throw fail(t`${path} is larger than 256 MiB`);
    const bytes = readFileSync(path);
    return { name, path, bytes, sha256: sha256Of(bytes) };
  });

export const describeHook = ({ name, path, sha256 }: Hook): string =>
  t`hook ${name} runs ${nearPath(path)} (SHA-256 ${sha256}) as you, unconfined`;

async function requireTrust(hook: Hook, { state, trustWith, mayAsk }: HookHost): Promise<void> {
  if (isTrusted(state, hook)) return;
  if (mayAsk && canAsk() && (await agrees(t`The ${describeHook(hook)}. Approve it?`)))
    return recordTrust(state, hook, true);
  const problem = t`${nearPath(hook.path)} is new or has changed, and is not approved`;
  throw new Failure(subjectOf(hook.name), problem, t`read it, then run \`${trustWith}\``);
}

function answerOf(hook: Hook, launch: Launch, state: string): Promise<HookAnswer> {
  return withPrivateFolder(join(state, "private"), async (folder) => {
    // The original may change at any moment, so the very bytes that were approved are what runs.
    const copy = join(folder, basename(hook.path));
    writeFileSync(copy, hook.bytes, { mode: 0o500 });
    mkdirSync(join(state, "logs"), { recursive: true, mode: 0o700 });
    const log = join(state, "logs", `hook-${hook.name}.log`);
    const errors = openSync(log, "w", 0o600);
    const subject = subjectOf(hook.name);
    const output = await runBounded([copy], {
      subject,
      seconds: SECONDS,
      bytes: LARGEST_ANSWER,
      // The project may hold a sandbox's settings for the programs that the hook runs.
      cwd: folder,
      env: { ...process.env, PWD: folder },
      input: `${JSON.stringify({ format: 1, hook: hook.name, ...launch })}\n`,
      errors,
      nextStep: t`its standard error is in ${log}`,
    }).finally(() => closeSync(errors));
    return parseAnswer(subject, output);
  });
}

/** Runs the hooks in order, once all of them are approved. Any fault is a failure. */
export async function runHooks(
  hooks: readonly Hook[],
  launch: Launch,
  taken: Taken,
  host: HookHost,
): Promise<HookAnswer> {
  for (const hook of hooks) await requireTrust(hook, host);
  const answers: [string, HookAnswer][] = [];
  for (const hook of hooks) answers.push([subjectOf(hook.name), await answerOf(hook, launch, host.state)]);
  return joinAnswers(answers, taken);
}
