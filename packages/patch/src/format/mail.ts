import { toBytePath } from "@paddock/sys";
import type { Change } from "@paddock/tree";
import { readText } from "../lines/text.ts";
import { type PatchOptions, patchPieces } from "./patch.ts";
import { inBatches, type Piece, wholeOrBroken } from "./pieces.ts";

/** The text fields come from a hostile repository. */
export interface MailCommit {
  id: string;
  author: string;
  email: string;
  /** RFC 2822. */
  date: string;
  message: string;
  changes: readonly Change[];
}

// `git am` ends the message at such a line, and applies all that follows. No encoding hides it.
const STARTS_PATCH = /^(?:diff -|Index: |---(?:\s|$))/;
// It drops these from a subject, joins its spaces, and decodes what looks encoded.
const ALTERED_IN_SUBJECT = /^(?:re:|[[:\s])|=\?|\s\s|\p{Cc}/iu;
// At the top of a body, these override the headers or are dropped.
const LOOKS_LIKE_HEADER = /^(?:(?:from|subject|date):|>From |\[PATCH\])/i;
const STARTS_MAIL = /^From /;

const oneLine = (text: string): string => text.replace(/[\p{Cc}\s]+/gu, " ").trim();

function sender({ author, email }: MailCommit): string {
  // Git takes the first word with an @ in it for the address.
  const name = oneLine(author.replace(/[<>]/g, "").replaceAll("@", " at "));
  const quoted = /["(\\,:;]|=\?/.test(name) ? `"${name.replace(/["\\?]/g, "\\$&")}"` : name;
  return `${quoted} <${email.replace(/[\p{Cc}\s<>]|(?<==)\?/gu, "")}>`;
}

/** A first line that would not survive as a subject travels in the body, where git takes it as it is. */
function splitMessage(message: string): { subject: string; body: string[] } {
  const lines = message.replaceAll("\0", "").trimEnd().split("\n");
  const [first = "", second] = lines;
  const isSubject = !second && !ALTERED_IN_SUBJECT.test(first);
  const body = lines.slice(isSubject ? 2 : 0).map((line) => (STARTS_PATCH.test(line) ? ` ${line}` : line));
  // A line of one space ends git's search for headers, and is trimmed from the message afterwards.
  if (LOOKS_LIKE_HEADER.test(body.find((line) => line !== "" && line !== "\r") ?? "")) body.unshift(" ");
  return { subject: isSubject ? ` ${first}` : "", body };
}

const holdsReturn = ({ before, after }: Change): boolean =>
  [before, after].some((version) => readText(version)?.bytes.includes("\r"));

const quotedPrintable = (text: string): string => text.replaceAll("=", "=3D").replaceAll("\r", "=0D");

function* mailPieces(commit: MailCommit, options: PatchOptions): Generator<Piece> {
  const { subject, body } = splitMessage(commit.message);
  // Unless they are encoded, git strips a CR from each line and starts a new mail at `From `.
  const isEncoded =
    !options.forReader && (body.some((line) => STARTS_MAIL.test(line)) || commit.changes.some(holdsReturn));
  const lines = [
    `From ${commit.id.replace(/[^0-9a-f]/g, "")} Mon Sep 17 00:00:00 2001`,
    `From: ${sender(commit)}`,
    `Date: ${commit.date.replace(/[^\w ,:+-]/g, "")}`,
    `Subject: [PATCH]${subject}`,
    "MIME-Version: 1.0",
    "Content-Type: text/plain; charset=UTF-8",
    `Content-Transfer-Encoding: ${isEncoded ? "quoted-printable" : "8bit"}`,
    "",
    ...(isEncoded ? body.map((line) => quotedPrintable(line).replace(STARTS_MAIL, "=46rom ")) : body),
    "---",
  ];
  yield toBytePath(`${lines.join("\n")}\n`);
  const patch = patchPieces(commit.changes, options);
  if (isEncoded) for (const chunk of inBatches(patch)) yield quotedPrintable(chunk.toString("latin1"));
  else yield* patch;
  yield "\n";
}

function* allMailPieces(commits: Iterable<MailCommit>, options: PatchOptions): Generator<Piece> {
  for (const commit of commits) if (commit.changes.length > 0) yield* mailPieces(commit, options);
}

/** The commits as a mailbox for `git am`, less those without changes, at which it would stop. */
export const mailChunks = (commits: Iterable<MailCommit>, options: PatchOptions = {}): Iterable<Buffer> =>
  wholeOrBroken(allMailPieces(commits, options));
