import type { Socket } from "node:net";
import { t } from "@paddock/cli";
import type { Question } from "../approval/question.ts";
import { Reader } from "../channel/messages.ts";
import type { Session } from "../session.ts";
import { fingerprintOf, type NamedKey } from "./keys.ts";
import { startOwnAgent, Upstream } from "./upstream.ts";
import { counted, formatKeys, type Key, type Purpose, parseAgentRequest, readMessage, TYPE } from "./wire.ts";

const FAILURE = Buffer.of(TYPE.failure);

function questionFor({ blob, comment }: Key, purpose: Purpose): Question {
  const name = `${comment} ${fingerprintOf(blob)}`.trim();
  const key = `${purpose.kind} ${fingerprintOf(blob)}`;
  return purpose.kind === "commit"
    ? { title: t`Sign a commit or a tag with the ssh key ${name}?`, scope: { key, what: t`signing` } }
    : {
        title: t`Log in to a server with the ssh key ${name}, as this user?`,
        text: purpose.user,
        scope: { key, what: t`logins` },
      };
}

/** Returns what serves one client of the sandbox's agent socket. */
export function agentServer(
  session: Session,
  chosen: readonly NamedKey[] | undefined,
): (client: Socket) => Promise<void> {
  const files = [...new Set(chosen?.flatMap(({ privateFile }) => privateFile ?? []))];
  const isChosen = ({ blob }: Key) => chosen?.some(({ fingerprint }) => fingerprint === fingerprintOf(blob)) ?? true;
  let ownAgent: Promise<string> | undefined;

  async function usableKeys(upstreams: readonly Upstream[]) {
    const lists = await Promise.all(
      upstreams.map(async (holder) => (await holder.keys()).map((key) => ({ ...key, holder }))),
    );
    const all = lists.flat().filter(isChosen);
    return all.filter((key, at) => all.findIndex(({ blob }) => blob.equals(key.blob)) === at);
  }

  async function answer(message: Buffer, upstreams: readonly Upstream[], signal: AbortSignal): Promise<Buffer> {
    const request = parseAgentRequest(message);
    if (!request) return FAILURE;
    if (request.kind === "bind")
      return (await Promise.all(upstreams.map((each) => each.exchange(message))))[0] ?? FAILURE;
    const keys = await usableKeys(upstreams);
    if (request.kind === "list") return formatKeys(keys);
    const key = keys.find(({ blob }) => blob.equals(request.blob));
    if (!key) return FAILURE;
    if (session.options.settings?.ssh?.ask && (await session.refusal(questionFor(key, request.purpose), { signal })))
      return FAILURE;
    return key.holder.exchange(message);
  }

  return async (client) => {
    const gone = new AbortController();
    client.on("close", () => gone.abort());
    if (files.length > 0) ownAgent ??= startOwnAgent(session, files);
    const paths = [await ownAgent, process.env.SSH_AUTH_SOCK];
    if (gone.signal.aborted) return;
    // An agent ties a login to the connection that it came by, so each client has connections of its own.
    const upstreams = paths.flatMap((path) => (path ? [new Upstream(path)] : []));
    for (const upstream of upstreams) client.on("close", () => upstream.close());
    const reader = new Reader(client);
    for (let message = await readMessage(reader); message; message = await readMessage(reader)) {
      const reply = counted(await answer(message, upstreams, gone.signal));
      // A client that does not read gets no further.
      await new Promise((written) => client.write(reply, written));
    }
    client.destroy();
  };
}
