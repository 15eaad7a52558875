import type { Context } from "../context.ts";

/** Whether a password admits a client. The time taken does not tell how much of it is right. */
export function admits({ token }: Pick<Context, "token">, password: Buffer): boolean {
  if (token === undefined) return true;
  let difference = password.length ^ token.length;
  for (let at = 0; at < token.length; at++) difference |= (password[at] ?? 0) ^ token.charCodeAt(at);
  return difference === 0;
}

export function passwordIn(header = ""): Buffer {
  const login = Buffer.from(header.replace(/^basic +/i, ""), "base64");
  return login.subarray(login.indexOf(":") + 1);
}
