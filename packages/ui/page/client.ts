import type { Input, Name, Note, Output, Reply } from "../src/api.ts";

/** Only this tab has it, and only for this port. */
const SECRET = "secret";

export class Problem extends Error {
  constructor(readonly note: Note) {
    super(note[0]);
  }
}

export const noteOf = (error: unknown): Note => (error instanceof Problem ? error.note : [String(error)]);

async function post(name: string, credential: string, input: object, signal?: AbortSignal): Promise<unknown> {
  const headers = { authorization: `Bearer ${credential}` };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(input), signal }).catch(
    () => Promise.reject(new Problem(["the server does not answer", "start it again with `confine --ui`"])),
  );
  if (response.status === 401 && name !== "enter") dispatchEvent(new Event("signedout"));
  const reply: Reply = await response.json();
  if ("problem" in reply) throw new Problem(reply.problem);
  return reply.result;
}

/** A browser opens six connections at most, and a long list of forks must leave some for what the user does next. */
const lanes: Promise<unknown>[] = [Promise.resolve(), Promise.resolve()];

export function call<N extends Name>(name: N, input: Input<N>, signal?: AbortSignal): Promise<Output<N>> {
  const ask = () => post(name, sessionStorage.getItem(SECRET) ?? "", input, signal) as Promise<Output<N>>;
  if (name !== "forkState") return ask();
  const answer = Promise.resolve(lanes.shift()).then(ask, ask);
  lanes.push(answer);
  return answer;
}

export const hasSecret = (): boolean => sessionStorage.getItem(SECRET) !== null;

export async function enter(token: string): Promise<void> {
  const { secret } = (await post("enter", token, {})) as { secret: string };
  sessionStorage.setItem(SECRET, secret);
}
