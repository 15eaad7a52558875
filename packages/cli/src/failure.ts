import { getSystemErrorMap } from "node:util";
import { t } from "./language.ts";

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

/** The system's own words for the errors that users meet, so that they can be translated. */
const commonProblems = (): Record<string, string> => ({
  EACCES: t`permission denied`,
  EADDRINUSE: t`address already in use`,
  EADDRNOTAVAIL: t`address not available`,
  EBUSY: t`resource busy or locked`,
  ECONNREFUSED: t`connection refused`,
  ECONNRESET: t`connection reset by peer`,
  EEXIST: t`file already exists`,
  EHOSTUNREACH: t`host is unreachable`,
  EIO: t`i/o error`,
  EISDIR: t`illegal operation on a directory`,
  ELOOP: t`too many symbolic links encountered`,
  EMFILE: t`too many open files`,
  ENAMETOOLONG: t`name too long`,
  ENETUNREACH: t`network is unreachable`,
  ENOENT: t`no such file or directory`,
  ENOSPC: t`no space left on device`,
  ENOTDIR: t`not a directory`,
  ENOTEMPTY: t`directory not empty`,
  EPERM: t`operation not permitted`,
  EROFS: t`read-only file system`,
  ETIMEDOUT: t`connection timed out`,
});

/** Any error, put as a failure. */
export function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const { errno, code, path, syscall, message } = error as NodeJS.ErrnoException;
  const known = errno === undefined ? undefined : getSystemErrorMap().get(errno);
  const problem = known && (commonProblems()[known[0]] ?? known[1]);
  const nextStep = code === "ENOSPC" || code === "EDQUOT" ? t`free some space, then try again` : undefined;
  return problem ? new Failure(path ?? syscall ?? "", problem, nextStep) : new Failure("", message);
}
