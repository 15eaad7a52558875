// The page names no path of its own: it hands back what a job gave it, signed.
import { createHash, createHmac } from "node:crypto";
import { Failure } from "@paddock/cli";
import type { Ticket } from "./api.ts";

export type Comparison = { fork: string; all: boolean } | { project: string; from: string | null; to: string };

interface Meanings {
  project: string;
  fork: string;
  comparison: Comparison;
}

export type Tickets = ReturnType<typeof ticketsWith>;

export function ticketsWith(key: string) {
  const sign = (subject: string, text: string): string =>
    createHmac("sha256", key).update(`${subject} ${text}`).digest("base64url").slice(0, 22);

  function check(subject: string, text: string, signature: string | undefined): void {
    if (signature !== sign(subject, text)) throw new Failure("", "this page did not list that", "reload it");
  }

  return {
    sign,
    check,
    issue<Kind extends keyof Meanings>(kind: Kind, meaning: Meanings[Kind]): Ticket {
      const text = Buffer.from(JSON.stringify(meaning)).toString("base64url");
      return `${text}.${sign(kind, text)}`;
    },
    read<Kind extends keyof Meanings>(kind: Kind, ticket: Ticket): Meanings[Kind] {
      const [text = "", signature] = ticket.split(".");
      check(kind, text, signature);
      return JSON.parse(Buffer.from(text, "base64url").toString());
    },
  };
}

/** Differs whenever the value does, so that a later job can tell whether the user has seen this very one. */
export const stampOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("base64url").slice(0, 27);
