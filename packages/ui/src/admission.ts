import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

const fresh = (): string => randomBytes(24).toString("base64url");

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

const matches = (given: string, known: string | undefined): boolean =>
  known !== undefined && timingSafeEqual(digest(given), digest(known));

/**
 * Who may use the page. A browser may put a URL in a command line, where some sandboxes can read it, so the token in
 * a URL works once. Only the latest secret works, so a new URL shuts out whoever was quicker with the one before.
 */
export class Admission {
  private token: string | undefined;
  private spent: string[] = [];
  private secret: string | undefined;

  /** A token, in place of any that has not been used. */
  invite(): string {
    this.token = fresh();
    return this.token;
  }

  trade(token: string): { secret: string } | "spent" | "unknown" {
    if (!matches(token, this.token)) return this.spent.some((old) => matches(token, old)) ? "spent" : "unknown";
    this.spent.push(token);
    this.token = undefined;
    this.secret = fresh();
    return { secret: this.secret };
  }

  admits(secret: string): boolean {
    return matches(secret, this.secret);
  }
}
