import { toFailure } from "@paddock/cli";

/** Why a client does not get what it asked for, as an HTTP status and a phrase that it may see. */
export class Rejection extends Error {
  constructor(
    readonly status: number,
    reason: string,
  ) {
    super(reason);
  }
}

/** Any error, put as a rejection. Only a code is taken from others' errors, whose text may quote a header. */
export function toRejection(error: unknown, subject: string): Rejection {
  if (error instanceof Rejection) return error;
  const cause: NodeJS.ErrnoException = error instanceof AggregateError ? error.errors[0] : error;
  const problem = cause.syscall ? toFailure(cause).problem : (cause.code ?? "failed");
  return new Rejection(cause.code === "ETIMEDOUT" ? 504 : 502, `${subject}: ${problem}`);
}

export function replyOf({ status, message }: Rejection): { phrase: string; headers: string[]; body: string } {
  // Many clients show nothing of a refused tunnel but the status line.
  const phrase = `Paddock proxy: ${message}`.replace(/[^ -~]/g, "?").slice(0, 1000);
  const body = `${phrase}\n`;
  const headers = [
    "Content-Type",
    "text/plain",
    "X-Content-Type-Options",
    "nosniff",
    "Content-Length",
    `${body.length}`,
  ];
  if (status === 407) headers.push("Proxy-Authenticate", 'Basic realm="paddock"');
  return { phrase, headers, body };
}
