// The ssh agent protocol, as far as listing and signing need it.
import type { Reader } from "../channel/messages.ts";

export const TYPE = { failure: 5, success: 6, list: 11, keys: 12, sign: 13, extension: 27 };
const USERAUTH_REQUEST = 50;
/** OpenSSH's own limit. */
const LARGEST_MESSAGE = 256 * 1024;

export const uint32 = (number: number): Buffer => Buffer.from(number.toString(16).padStart(8, "0"), "hex");

/** Bytes after their length, which is both a string and a whole message. */
export const counted = (bytes: Buffer): Buffer => Buffer.concat([uint32(bytes.length), bytes]);

/** Undefined at the end of the stream, or past the limit. */
export async function readMessage(reader: Reader): Promise<Buffer | undefined> {
  const size = (await reader.bytes(4))?.readUInt32BE();
  return size && size <= LARGEST_MESSAGE ? reader.bytes(size) : undefined;
}

/** Reads fields in turn. Each throws a RangeError past the end. */
function fieldsOf(bytes: Buffer, from = 0) {
  let at = from;
  function take(size: number): Buffer {
    if (at + size > bytes.length) throw new RangeError();
    at += size;
    return bytes.subarray(at - size, at);
  }
  const number = () => take(4).readUInt32BE();
  const string = () => take(number());
  return { byte: () => take(1)[0], number, string, text: () => string().toString(), isDone: () => at === bytes.length };
}

function unlessCutShort<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export interface Key {
  blob: Buffer;
  comment: string;
}

export const formatKeys = (keys: readonly Key[]): Buffer =>
  Buffer.concat([
    Buffer.of(TYPE.keys),
    uint32(keys.length),
    ...keys.flatMap(({ blob, comment }) => [counted(blob), counted(Buffer.from(comment))]),
  ]);

export const parseKeys = (message: Buffer): Key[] | undefined =>
  unlessCutShort(() => {
    const fields = fieldsOf(message);
    if (fields.byte() !== TYPE.keys) return undefined;
    const keys: Key[] = [];
    for (let left = fields.number(); left > 0; left--) keys.push({ blob: fields.string(), comment: fields.text() });
    return keys;
  });

export type Purpose = { kind: "login"; user: string } | { kind: "commit" };

/** A key that is also a certificate authority, or that signs releases, must not sign whatever it is handed. */
function purposeOf(data: Buffer): Purpose | undefined {
  if (data.toString("latin1", 0, 6) === "SSHSIG")
    return fieldsOf(data, 6).text() === "git" ? { kind: "commit" } : undefined;
  const fields = fieldsOf(data);
  fields.string();
  if (fields.byte() !== USERAUTH_REQUEST) return undefined;
  const [user, service, method] = [fields.text(), fields.text(), fields.text()];
  const isLogin = service === "ssh-connection" && ["publickey", "publickey-hostbound-v00@openssh.com"].includes(method);
  return isLogin ? { kind: "login", user } : undefined;
}

export type AgentRequest = { kind: "list" } | { kind: "bind" } | { kind: "sign"; blob: Buffer; purpose: Purpose };

/** Undefined for all that the sandbox may not ask: to add, remove or lock, to load a library, or to sign other data. */
export const parseAgentRequest = (message: Buffer): AgentRequest | undefined =>
  unlessCutShort((): AgentRequest | undefined => {
    const fields = fieldsOf(message);
    const type = fields.byte();
    if (type === TYPE.list) return { kind: "list" };
    // It tells the agent which server a login is for, which keys that are tied to some servers need.
    if (type === TYPE.extension) return fields.text() === "session-bind@openssh.com" ? { kind: "bind" } : undefined;
    if (type !== TYPE.sign) return undefined;
    const [blob, purpose] = [fields.string(), purposeOf(fields.string())];
    fields.number();
    return purpose && fields.isDone() ? { kind: "sign", blob, purpose } : undefined;
  });
