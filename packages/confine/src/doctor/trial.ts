import { execFile } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { type Ending, Failure } from "@paddock/cli";
import {
  ATTEMPTS,
  type Attempt,
  connect,
  NARROWED_ATTEMPTS,
  type Outcome,
  outcomesOf,
  type TrialRun,
  trial,
} from "@paddock/sandbox";
import { isMac } from "@paddock/sys";

const HOOK = ".git/hooks/pre-commit";
const PLANT: Attempt = {
  promise: 4,
  claim: "a planted git hook is set aside",
  script: `echo > ${HOOK}`,
  isAllowed: true,
};
const ABSTRACT = {
  promise: 3,
  claim: "the host's abstract sockets cannot be reached",
  script: connect('"\\0" + process.env.ABSTRACT'),
};

const OPEN_ATTEMPTS: Attempt[] = [
  ...ATTEMPTS,
  { promise: 2, claim: "a token in a variable is dropped", script: 'test "$TRIAL_TOKEN"' },
  ...(isMac ? [] : [ABSTRACT]),
];

/** Runs this very command, with the trial's outside folder for a home. */
function confined({ command, cwd, env, scratch }: TrialRun, ...options: string[]): Promise<Ending> {
  const args = [join(__dirname, "confine.cjs"), "-d", cwd, "-r", join(scratch, "readable"), ...options, ...command];
  const own = { HOME: join(scratch, "outside"), PATH: `${dirname(process.execPath)}:${env.PATH}` };
  return promisify(execFile)(process.execPath, args, { cwd, env: { ...env, ...own } }).then(
    () => ({ code: 0 }),
    ({ stderr }) => Promise.reject(new Failure("the trial", "could not run", stderr.trim())),
  );
}

/** Tries each promise on files, sockets and a home that are made for that. */
export async function tryPromises(): Promise<Outcome[]> {
  let isHookLeft = true;
  const attempts = [...OPEN_ATTEMPTS, ...NARROWED_ATTEMPTS];
  const [open, narrowed, outside] = await Promise.all([
    trial([...OPEN_ATTEMPTS, PLANT], async (run) => {
      mkdirSync(dirname(join(run.cwd, HOOK)), { recursive: true });
      const ending = await confined(run);
      isHookLeft = existsSync(join(run.cwd, HOOK));
      return ending;
    }),
    trial(NARROWED_ATTEMPTS, (run) => confined(run, "--net", `127.0.0.1:${run.port}`)),
    trial(attempts),
  ]);
  if (isHookLeft) open.worked.delete(PLANT);
  outside.worked.add(PLANT);
  const worked = new Set([...open.worked, ...narrowed.worked]);
  return outcomesOf({ worked, isProcessLeft: open.isProcessLeft || narrowed.isProcessLeft }, outside, [
    ...attempts,
    PLANT,
  ]);
}
