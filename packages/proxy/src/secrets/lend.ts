import type { IncomingMessage } from "node:http";
import { finished } from "node:stream";
import { Failure } from "@paddock/cli";
import type { Credential } from "../options.ts";
import { without } from "../serve/headers.ts";
import type { Outgoing } from "../serve/outgoing.ts";
import { Rejection } from "../serve/rejection.ts";
import { spellingsOf } from "./mask.ts";
import { asksFor, swap } from "./swap.ts";

const MAX_BODY = 2 ** 20;
const MOST_READING = 32;
let reading = 0;

// A front server may route by one of these, to a site of someone else's.
const STEERING = ["forwarded", "x-forwarded-host", "x-forwarded-server", "x-host", "x-original-url", "x-rewrite-url"];

const values = new WeakMap<Credential, Promise<string>>();
const spellings = new WeakMap<Credential, Buffer[]>();

async function fetchValue(credential: Credential): Promise<string> {
  try {
    const value = typeof credential.value === "string" ? credential.value : await credential.value();
    if (!/^[ -~]+$/.test(value)) throw new Failure("", "it is not one line of ASCII");
    spellings.set(credential, spellingsOf(value));
    return value;
  } catch (error) {
    throw new Rejection(
      502,
      `${credential.name} is not to be had${error instanceof Failure ? `: ${error.message}` : ""}`,
    );
  }
}

function realValue(credential: Credential): Promise<string> {
  const value = values.get(credential) ?? fetchValue(credential);
  values.set(credential, value);
  value.catch(() => values.delete(credential));
  return value;
}

function wholeBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY) chunks.push(chunk);
      else {
        chunks.length = 0;
        reject(new Rejection(413, `a request that needs approval holds at most ${MAX_BODY} bytes`));
      }
    });
    // Unlike a listener, this also hears of a client that has left already.
    finished(request, (error) => (error ? reject(error) : resolve(Buffer.concat(chunks))));
  });
}

async function bodyToJudge(request: IncomingMessage, outgoing: Outgoing): Promise<Buffer> {
  const { "content-encoding": encoding, "transfer-encoding": framing = "chunked" } = request.headers;
  if (encoding || framing.toLowerCase() !== "chunked")
    throw new Rejection(403, "the body of a request that needs approval cannot be encoded");
  if (reading >= MOST_READING) throw new Rejection(503, "too many requests that need approval are being sent");
  reading++;
  try {
    outgoing.body ??= await wholeBody(request);
  } finally {
    reading--;
  }
  return outgoing.body;
}

async function seekApproval(request: IncomingMessage, outgoing: Outgoing, credential: Credential): Promise<void> {
  if (!credential.refuse) return;
  if (outgoing.upgrade) throw new Rejection(403, "a request that needs approval cannot change protocols");
  const url = new URL(`${outgoing.isSecure ? "https" : "http"}://${outgoing.authority}${outgoing.path}`);
  // What was approved is what is sent, not another spelling that the server may read differently.
  outgoing.path = url.pathname + url.search;
  const use = { method: outgoing.method, url, headers: request.headers };
  const body = credential.readsBody?.(use) === false ? Buffer.alloc(0) : await bodyToJudge(request, outgoing);
  const reason = await credential.refuse({ ...use, body });
  if (reason !== undefined) throw new Rejection(403, reason);
}

/** Puts the real values into a request, and notes what to hide in its reply. */
export async function lend(request: IncomingMessage, outgoing: Outgoing, bound: readonly Credential[]): Promise<void> {
  const wanted = bound.filter((credential) => asksFor(outgoing.headers, credential));
  for (const credential of wanted) await seekApproval(request, outgoing, credential);
  for (const credential of wanted)
    outgoing.headers = swap(without(outgoing.headers, STEERING), credential, await realValue(credential));
  // A server may also quote what an earlier request gave it.
  for (const credential of bound) {
    if (typeof credential.value === "string") await realValue(credential);
    outgoing.hidden.push(...(spellings.get(credential) ?? []));
  }
}
