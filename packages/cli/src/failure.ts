import { getSystemErrorMap } from "node:util";

/** Something that the user can understand and act on: `command: subject: problem`, then the next step. */
export class Failure extends Error {
  constructor(
    readonly subject: string,
    readonly problem: string,
    readonly nextStep?: string,
    /** The exit status, where the command's usual one for a failure will not do. */
    readonly status?: number,
  ) {
    super(subject ? `${subject}: ${problem}` : problem);
  }
}

/** A wrong call. */
export class UsageError extends Failure {}

const NEXT_STEPS: Record<string, string> = {
  ENOSPC: "free some space, then try again",
  EDQUOT: "free some space, then try again",
};

/** Any error, put as a failure. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const { errno, code, path, syscall, message } = error as NodeJS.ErrnoException;
  const problem = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return problem ? new Failure(path ?? syscall ?? "", problem, NEXT_STEPS[code ?? ""]) : new Failure("", message);
}
